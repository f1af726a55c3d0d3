/* An encoding's characters, by the names that Onigmo has for them. */
#pragma once

#include "ruby/defines.h"

SHINKU_API_BEGIN

typedef unsigned char OnigUChar;
typedef unsigned int OnigCodePoint;
typedef unsigned int OnigCtype;
typedef unsigned int OnigCaseFoldType;
typedef const struct OnigEncodingTypeST* OnigEncoding;

/* What is reserved serves only Onigmo's own compiler. */
typedef struct OnigEncodingTypeST {
  int (*precise_mbc_enc_len)(const OnigUChar* at, const OnigUChar* end, OnigEncoding encoding);
  const char* name;
  int max_enc_len;
  int min_enc_len;
  int (*is_mbc_newline)(const OnigUChar* at, const OnigUChar* end, OnigEncoding encoding);
  OnigCodePoint (*mbc_to_code)(const OnigUChar* at, const OnigUChar* end, OnigEncoding encoding);
  int (*code_to_mbclen)(OnigCodePoint code, OnigEncoding encoding);
  int (*code_to_mbc)(OnigCodePoint code, OnigUChar* bytes, OnigEncoding encoding);
  int (*mbc_case_fold)(OnigCaseFoldType rules, const OnigUChar** cursor, const OnigUChar* end, OnigUChar* folded,
                       OnigEncoding encoding);
  void* reserved_for_folding[3];
  int (*is_code_ctype)(OnigCodePoint code, OnigCtype type, OnigEncoding encoding);
  void* reserved_for_ranges;
  OnigUChar* (*left_adjust_char_head)(const OnigUChar* start, const OnigUChar* at, const OnigUChar* end,
                                      OnigEncoding encoding);
  void* reserved_for_mapping[2];
  int ruby_encoding_index;
  unsigned int flags;
} OnigEncodingType;
extern const OnigEncodingType OnigEncodingASCII;
#define ONIG_ENCODING_ASCII (&OnigEncodingASCII)

int onigenc_mbclen(const OnigUChar* at, const OnigUChar* end, OnigEncoding encoding);
int onigenc_strlen(OnigEncoding encoding, const OnigUChar* start, const OnigUChar* end);
int onigenc_strlen_null(OnigEncoding encoding, const OnigUChar* text);
int onigenc_str_bytelen_null(OnigEncoding encoding, const OnigUChar* text);
OnigUChar* onigenc_get_left_adjust_char_head(OnigEncoding encoding, const OnigUChar* start, const OnigUChar* at,
                                             const OnigUChar* end);
OnigUChar* onigenc_get_right_adjust_char_head(OnigEncoding encoding, const OnigUChar* start, const OnigUChar* at,
                                              const OnigUChar* end);
OnigUChar* onigenc_get_right_adjust_char_head_with_prev(OnigEncoding encoding, const OnigUChar* start,
                                                        const OnigUChar* at, const OnigUChar* end,
                                                        const OnigUChar** previous);
/* These two give null before the start. */
OnigUChar* onigenc_get_prev_char_head(OnigEncoding encoding, const OnigUChar* start, const OnigUChar* at,
                                      const OnigUChar* end);
OnigUChar* onigenc_step_back(OnigEncoding encoding, const OnigUChar* start, const OnigUChar* at, const OnigUChar* end,
                             int count);

#define ONIGENC_CTYPE_NEWLINE 0
#define ONIGENC_CTYPE_ALPHA 1
#define ONIGENC_CTYPE_BLANK 2
#define ONIGENC_CTYPE_CNTRL 3
#define ONIGENC_CTYPE_DIGIT 4
#define ONIGENC_CTYPE_GRAPH 5
#define ONIGENC_CTYPE_LOWER 6
#define ONIGENC_CTYPE_PRINT 7
#define ONIGENC_CTYPE_PUNCT 8
#define ONIGENC_CTYPE_SPACE 9
#define ONIGENC_CTYPE_UPPER 10
#define ONIGENC_CTYPE_XDIGIT 11
#define ONIGENC_CTYPE_WORD 12
#define ONIGENC_CTYPE_ALNUM 13
#define ONIGENC_CTYPE_ASCII 14
#define ONIGENC_FLAG_UNICODE 1U
#define ONIGENC_CODE_TO_MBC_MAXLEN 7
#define ONIGENC_MBC_CASE_FOLD_MAXLEN 18
#define ONIGENC_GET_CASE_FOLD_CODES_MAX_NUM 13
#define ONIGENC_CASE_FOLD (1 << 19)

#define ONIGENC_NAME(encoding) ((encoding)->name)
#define ONIGENC_MBC_MAXLEN(encoding) ((encoding)->max_enc_len)
#define ONIGENC_MBC_MINLEN(encoding) ((encoding)->min_enc_len)
#define ONIGENC_IS_SINGLEBYTE(encoding) (ONIGENC_MBC_MAXLEN(encoding) == 1)
#define ONIGENC_IS_UNICODE(encoding) ((encoding)->flags & ONIGENC_FLAG_UNICODE)
#define ONIGENC_MBC_ENC_LEN(encoding, at, end) onigenc_mbclen(at, end, encoding)
#define ONIGENC_PRECISE_MBC_ENC_LEN(encoding, at, end) (encoding)->precise_mbc_enc_len(at, end, encoding)
#define ONIGENC_IS_MBC_NEWLINE(encoding, at, end) (encoding)->is_mbc_newline(at, end, encoding)
#define ONIGENC_MBC_TO_CODE(encoding, at, end) (encoding)->mbc_to_code(at, end, encoding)
#define ONIGENC_CODE_TO_MBCLEN(encoding, code) (encoding)->code_to_mbclen(code, encoding)
#define ONIGENC_CODE_TO_MBC(encoding, code, bytes) (encoding)->code_to_mbc(code, bytes, encoding)
#define ONIGENC_LEFT_ADJUST_CHAR_HEAD(encoding, start, at, end) \
  (encoding)->left_adjust_char_head(start, at, end, encoding)
#define ONIGENC_MBC_CASE_FOLD(encoding, rules, cursor, end, folded) \
  (encoding)->mbc_case_fold(rules, (const OnigUChar**)(cursor), end, folded, encoding)
#define ONIGENC_IS_CODE_CTYPE(encoding, code, type) (encoding)->is_code_ctype(code, type, encoding)
#define ONIGENC_IS_CODE_NEWLINE(encoding, code) ONIGENC_IS_CODE_CTYPE(encoding, code, ONIGENC_CTYPE_NEWLINE)
#define ONIGENC_IS_CODE_ALPHA(encoding, code) ONIGENC_IS_CODE_CTYPE(encoding, code, ONIGENC_CTYPE_ALPHA)
#define ONIGENC_IS_CODE_BLANK(encoding, code) ONIGENC_IS_CODE_CTYPE(encoding, code, ONIGENC_CTYPE_BLANK)
#define ONIGENC_IS_CODE_CNTRL(encoding, code) ONIGENC_IS_CODE_CTYPE(encoding, code, ONIGENC_CTYPE_CNTRL)
#define ONIGENC_IS_CODE_DIGIT(encoding, code) ONIGENC_IS_CODE_CTYPE(encoding, code, ONIGENC_CTYPE_DIGIT)
#define ONIGENC_IS_CODE_GRAPH(encoding, code) ONIGENC_IS_CODE_CTYPE(encoding, code, ONIGENC_CTYPE_GRAPH)
#define ONIGENC_IS_CODE_LOWER(encoding, code) ONIGENC_IS_CODE_CTYPE(encoding, code, ONIGENC_CTYPE_LOWER)
#define ONIGENC_IS_CODE_PRINT(encoding, code) ONIGENC_IS_CODE_CTYPE(encoding, code, ONIGENC_CTYPE_PRINT)
#define ONIGENC_IS_CODE_PUNCT(encoding, code) ONIGENC_IS_CODE_CTYPE(encoding, code, ONIGENC_CTYPE_PUNCT)
#define ONIGENC_IS_CODE_SPACE(encoding, code) ONIGENC_IS_CODE_CTYPE(encoding, code, ONIGENC_CTYPE_SPACE)
#define ONIGENC_IS_CODE_UPPER(encoding, code) ONIGENC_IS_CODE_CTYPE(encoding, code, ONIGENC_CTYPE_UPPER)
#define ONIGENC_IS_CODE_XDIGIT(encoding, code) ONIGENC_IS_CODE_CTYPE(encoding, code, ONIGENC_CTYPE_XDIGIT)
#define ONIGENC_IS_CODE_WORD(encoding, code) ONIGENC_IS_CODE_CTYPE(encoding, code, ONIGENC_CTYPE_WORD)
#define ONIGENC_IS_CODE_ALNUM(encoding, code) ONIGENC_IS_CODE_CTYPE(encoding, code, ONIGENC_CTYPE_ALNUM)
#define ONIGENC_IS_CODE_ASCII(code) ((code) < 128)

SHINKU_API_END
