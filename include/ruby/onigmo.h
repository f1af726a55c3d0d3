/* Searching bytes with Shinku's own regexp engine, by the names that Onigmo has for that. */
#pragma once
#define ONIGMO_H 1

#include "ruby/encoding.h"

SHINKU_API_BEGIN

#ifndef ONIG_ESCAPE_UCHAR_COLLISION
#define UChar OnigUChar
#endif
typedef ptrdiff_t OnigPosition;
typedef unsigned int OnigOptionType;
typedef unsigned int OnigCaseFoldType;
#define ONIG_OPTION_NONE 0
#define ONIG_OPTION_DEFAULT ONIG_OPTION_NONE
#define ONIG_OPTION_IGNORECASE 1
#define ONIG_OPTION_EXTEND 2
#define ONIG_OPTION_MULTILINE 4
#define ONIG_OPTION_DOTALL ONIG_OPTION_MULTILINE
#define ONIG_OPTION_ON(options, option) ((options) |= (option))
#define ONIG_OPTION_OFF(options, option) ((options) &= ~(option))
#define ONIG_IS_OPTION_ON(options, option) ((options) & (option))
#define ONIG_MAX_ERROR_MESSAGE_LEN 90
#define ONIG_NORMAL 0
#define ONIG_NO_SUPPORT_CONFIG (-2)
#define ONIGERR_PARSER_BUG (-11) /* Any mistake in a pattern. */
#define ONIG_MISMATCH (-1)
#define ONIG_REGION_NOTPOS (-1)
#define ONIGERR_MEMORY (-5)
#define ONIGERR_INVALID_ARGUMENT (-30)
#define ONIGERR_UNDEFINED_NAME_REFERENCE (-217)

/* The byte offsets of a match's groups. All zeros is an empty one. */
typedef struct re_registers {
  int allocated;
  int num_regs;
  OnigPosition* beg;
  OnigPosition* end;
} OnigRegion;
OnigRegion* onig_region_new(void);
void onig_region_init(OnigRegion* region);
void onig_region_clear(OnigRegion* region);
void onig_region_free(OnigRegion* region, int frees_itself);
size_t onig_region_memsize(const OnigRegion* region);
int onig_region_resize(OnigRegion* region, int count);
int onig_region_set(OnigRegion* region, int group, int begin, int end);
void onig_region_copy(OnigRegion* target, const OnigRegion* source);

typedef struct re_pattern_buffer {
  const void* p; /* The compiled pattern. */
  unsigned int reserved_sizes[2];
  int num_mem;
  int reserved_counts[9];
  OnigOptionType options;
  void* reserved_ranges;
  OnigEncoding enc;
  char reserved_tables[376];
} OnigRegexType;
typedef OnigRegexType* OnigRegex;
#ifndef ONIG_ESCAPE_REGEX_T_COLLISION
typedef OnigRegexType regex_t;
#endif

/* Ruby's is the only syntax. onig_new refuses a copy that has been changed. */
typedef struct {
  unsigned int op;
  unsigned int op2;
  unsigned int behavior;
  OnigOptionType options;
  OnigCodePoint meta_char_table[6];
} OnigSyntaxType;
extern const OnigSyntaxType OnigSyntaxRuby;
extern const OnigSyntaxType* OnigDefaultSyntax;
#define ONIG_SYNTAX_RUBY (&OnigSyntaxRuby)
#define ONIG_SYNTAX_DEFAULT OnigDefaultSyntax
typedef struct {
  OnigEncoding enc;
  OnigUChar* par;
  OnigUChar* par_end;
} OnigErrorInfo;
int onig_init(void);
int onig_initialize(OnigEncoding* encodings, int count);
int onigenc_init(void);
int onig_end(void);

extern OnigEncoding OnigEncDefaultCharEncoding;
OnigEncoding onigenc_get_default_encoding(void);
int onigenc_set_default_encoding(OnigEncoding encoding);
void onig_copy_encoding(OnigEncodingType* target, OnigEncoding source);
typedef void (*OnigWarnFunc)(const char* message);
#define ONIG_NULL_WARN onig_null_warn
void onig_null_warn(const char* message);
void onig_set_warn_func(OnigWarnFunc warn);
void onig_set_verb_warn_func(OnigWarnFunc warn);
unsigned int onig_get_match_stack_limit_size(void);
unsigned int onig_get_parse_depth_limit(void);
int onig_set_parse_depth_limit(unsigned int depth);

void onig_copy_syntax(OnigSyntaxType* target, const OnigSyntaxType* source);
unsigned int onig_get_syntax_op(const OnigSyntaxType* syntax);
unsigned int onig_get_syntax_op2(const OnigSyntaxType* syntax);
unsigned int onig_get_syntax_behavior(const OnigSyntaxType* syntax);
OnigOptionType onig_get_syntax_options(const OnigSyntaxType* syntax);
void onig_set_syntax_op(OnigSyntaxType* syntax, unsigned int op);
void onig_set_syntax_op2(OnigSyntaxType* syntax, unsigned int op2);
void onig_set_syntax_behavior(OnigSyntaxType* syntax, unsigned int behavior);
void onig_set_syntax_options(OnigSyntaxType* syntax, OnigOptionType options);
int onig_set_default_syntax(const OnigSyntaxType* syntax);
const OnigSyntaxType* onig_get_syntax(const OnigRegexType* pattern);
#define ONIGENC_CASE_FOLD_MIN (1 << 30)
#define ONIGENC_CASE_FOLD_DEFAULT OnigDefaultCaseFoldFlag
extern OnigCaseFoldType OnigDefaultCaseFoldFlag;
OnigCaseFoldType onig_get_default_case_fold_flag(void);
OnigCaseFoldType onig_get_case_fold_flag(const OnigRegexType* pattern);

int onig_new(OnigRegex* pattern, const OnigUChar* source, const OnigUChar* source_end, OnigOptionType options,
             OnigEncoding encoding, const OnigSyntaxType* syntax, OnigErrorInfo* error);
int onig_new_without_alloc(OnigRegex pattern, const OnigUChar* source, const OnigUChar* source_end,
                           OnigOptionType options, OnigEncoding encoding, const OnigSyntaxType* syntax,
                           OnigErrorInfo* error);
int onig_reg_copy(OnigRegex* copy, OnigRegex original);
void onig_free(OnigRegex pattern);
void onig_free_body(OnigRegex pattern);
int onig_error_code_to_str(OnigUChar* message, OnigPosition code, ...);
OnigEncoding onig_get_encoding(const OnigRegexType* pattern);
OnigOptionType onig_get_options(const OnigRegexType* pattern);
int onig_check_linear_time(OnigRegex pattern);
int onig_name_to_group_numbers(OnigRegex pattern, const OnigUChar* name, const OnigUChar* name_end, int** groups);
/* It gives how many matches there were, or the first answer that is not zero. */
OnigPosition onig_scan(OnigRegex pattern, const OnigUChar* text, const OnigUChar* end, OnigRegion* region,
                       OnigOptionType options,
                       int (*visit)(OnigPosition count, OnigPosition place, OnigRegion* region, void* data),
                       void* data);

/* The first gives the length of the match, and the second its place. The options must be ONIG_OPTION_NONE. */
OnigPosition onig_match(OnigRegex pattern, const OnigUChar* text, const OnigUChar* end, const OnigUChar* at,
                        OnigRegion* region, OnigOptionType options);
OnigPosition onig_search(OnigRegex pattern, const OnigUChar* text, const OnigUChar* end, const OnigUChar* start,
                         const OnigUChar* limit, OnigRegion* region, OnigOptionType options);
int onig_number_of_captures(const OnigRegexType* pattern);
int onig_number_of_capture_histories(const OnigRegexType* pattern);
int onig_noname_group_capture_is_active(const OnigRegexType* pattern);
int onig_number_of_names(const OnigRegexType* pattern);
int onig_name_to_backref_number(OnigRegex pattern, const OnigUChar* name, const OnigUChar* name_end,
                                const OnigRegion* region);
int onig_foreach_name(OnigRegex pattern,
                      int (*visit)(const OnigUChar* name, const OnigUChar* name_end, int count, int* groups,
                                   OnigRegex pattern, void* data),
                      void* data);

SHINKU_API_END
