// The characters of an encoding, and the table of functions through which extensions reach them.
#include <atomic>
#include <memory>
#include <string>

#include "capi/descriptions.h"
#include "core/encoding/encoding.h"
#include "text/unicode.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

constexpr int invalid_code_point = -400;

EncodingId id_of(rb_encoding* encoding) { return static_cast<EncodingId>(rb_enc_to_index(encoding)); }
const char* as_text(const OnigUChar* bytes) { return reinterpret_cast<const char*>(bytes); }
OnigUChar* unconst(const OnigUChar* bytes) { return const_cast<OnigUChar*>(bytes); }

int precise_length(const OnigUChar* at, const OnigUChar* end, OnigEncoding encoding) {
  return rb_enc_precise_mbclen(as_text(at), as_text(end), encoding);
}

int is_newline(const OnigUChar* at, const OnigUChar* end, OnigEncoding encoding) {
  return rb_enc_is_newline(as_text(at), as_text(end), encoding);
}

OnigCodePoint decode(const OnigUChar* at, const OnigUChar* end, OnigEncoding encoding) {
  int length = precise_length(at, end, encoding);
  return length > 0 ? decode_char(as_text(at), length, id_of(encoding)) : at < end ? *at : 0;
}

int encode(OnigCodePoint code, OnigUChar* bytes, OnigEncoding encoding) {
  int length = encode_char(code, id_of(encoding), reinterpret_cast<char*>(bytes));
  return length > 0 ? length : invalid_code_point;
}

int encoded_length(OnigCodePoint code, OnigEncoding encoding) {
  OnigUChar bytes[max_char_bytes];
  return encode(code, bytes, encoding);
}

// Moves the cursor past one character, and returns the size of what that folds to.
int fold(OnigCaseFoldType, const OnigUChar** cursor, const OnigUChar* end, OnigUChar* folded, OnigEncoding encoding) {
  std::string_view character(as_text(*cursor), onigenc_mbclen(*cursor, end, encoding));
  *cursor += character.size();
  std::string result;
  if (!change_case(character, id_of(encoding), CaseChange::fold, CaseRules::full, result)) result = character;
  return static_cast<int>(result.copy(reinterpret_cast<char*>(folded), result.size()));
}

int has_type(OnigCodePoint code, OnigCtype type, OnigEncoding encoding) {
  using enum CharType;
  constexpr CharType from_alpha[] = {alpha, blank, cntrl, digit,  graph, lower, print,
                                     punct, space, upper, xdigit, word,  alnum, ascii};
  if (type == ONIGENC_CTYPE_NEWLINE) return code == '\n';
  return type <= ONIGENC_CTYPE_ASCII && has_char_type(code, from_alpha[type - ONIGENC_CTYPE_ALPHA], id_of(encoding));
}

OnigUChar* head_of(const OnigUChar* start, const OnigUChar* at, const OnigUChar* end, OnigEncoding encoding) {
  if (at <= start || at >= end) return unconst(at);
  return unconst(start + char_start({as_text(start), as_text(end)}, at - start, id_of(encoding)));
}

constexpr OnigEncodingType description_of(EncodingId id, const char* name, int most_bytes) {
  return {.precise_mbc_enc_len = precise_length,
          .name = name,
          .max_enc_len = most_bytes,
          .min_enc_len = min_char_length(id),
          .is_mbc_newline = is_newline,
          .mbc_to_code = decode,
          .code_to_mbclen = encoded_length,
          .code_to_mbc = encode,
          .mbc_case_fold = fold,
          .is_code_ctype = has_type,
          .left_adjust_char_head = head_of,
          .ruby_encoding_index = static_cast<int>(id),
          .flags = is_unicode(id) ? ONIGENC_FLAG_UNICODE : 0};
}

}  // namespace

constinit const OnigEncodingType OnigEncodingASCII = description_of(EncodingId::binary, "BINARY", 1);

// Extensions ask without the lock too.
rb_encoding* capi::describe_encoding(EncodingId id) {
  static constinit std::atomic<rb_encoding*> descriptions[most_encodings] = {};
  std::atomic<rb_encoding*>& place = descriptions[static_cast<size_t>(id)];
  rb_encoding* known = place.load(std::memory_order_acquire);
  if (known) return known;
  auto made = std::make_unique<OnigEncodingType>(description_of(id, encoding_name(id).data(), max_char_length(id)));
  return place.compare_exchange_strong(known, made.get()) ? made.release() : known;
}

int onigenc_mbclen(const OnigUChar* at, const OnigUChar* end, OnigEncoding encoding) {
  return rb_enc_mbclen(as_text(at), as_text(end), encoding);
}
int onigenc_strlen(OnigEncoding encoding, const OnigUChar* start, const OnigUChar* end) {
  return static_cast<int>(rb_enc_strlen(as_text(start), as_text(end), encoding));
}
int onigenc_str_bytelen_null(OnigEncoding encoding, const OnigUChar* text) {
  int length = 0;
  while (memcmp(text + length, "\0\0\0", encoding->min_enc_len) != 0) length += encoding->min_enc_len;
  return length;
}
int onigenc_strlen_null(OnigEncoding encoding, const OnigUChar* text) {
  return onigenc_strlen(encoding, text, text + onigenc_str_bytelen_null(encoding, text));
}

OnigUChar* onigenc_get_left_adjust_char_head(OnigEncoding encoding, const OnigUChar* start, const OnigUChar* at,
                                             const OnigUChar* end) {
  return head_of(start, at, end, encoding);
}
OnigUChar* onigenc_get_right_adjust_char_head_with_prev(OnigEncoding encoding, const OnigUChar* start,
                                                        const OnigUChar* at, const OnigUChar* end,
                                                        const OnigUChar** previous) {
  OnigUChar* head = head_of(start, at, end, encoding);
  if (previous) *previous = head < at ? head : nullptr;
  return head < at ? head + onigenc_mbclen(head, end, encoding) : head;
}
OnigUChar* onigenc_get_right_adjust_char_head(OnigEncoding encoding, const OnigUChar* start, const OnigUChar* at,
                                              const OnigUChar* end) {
  return onigenc_get_right_adjust_char_head_with_prev(encoding, start, at, end, nullptr);
}
OnigUChar* onigenc_get_prev_char_head(OnigEncoding encoding, const OnigUChar* start, const OnigUChar* at,
                                      const OnigUChar* end) {
  return at <= start ? nullptr : head_of(start, at - 1, end, encoding);
}
OnigUChar* onigenc_step_back(OnigEncoding encoding, const OnigUChar* start, const OnigUChar* at, const OnigUChar* end,
                             int count) {
  for (; at && count > 0; count--) at = onigenc_get_prev_char_head(encoding, start, at, end);
  return unconst(at);
}

int rb_enc_mbclen(const char* at, const char* end, rb_encoding* encoding) {
  return at < end ? char_length(at, end, id_of(encoding)) : 0;
}
int rb_enc_fast_mbclen(const char* at, const char* end, rb_encoding* encoding) {
  return rb_enc_mbclen(at, end, encoding);
}

// -1 unless an ASCII character is there.
int rb_enc_ascget(const char* at, const char* end, int* length, rb_encoding* encoding) {
  int bytes = rb_enc_precise_mbclen(at, end, encoding);
  uint32_t code = bytes > 0 ? decode_char(at, bytes, id_of(encoding)) : UINT32_MAX;
  if (code >= 128) return -1;
  if (length) *length = bytes;
  return static_cast<int>(code);
}

// Positive for a character, -1 if it is invalid, and below that if more bytes are needed.
int rb_enc_precise_mbclen(const char* at, const char* end, rb_encoding* encoding) {
  if (at >= end) return -2;
  CharLength length = precise_char_length(at, end, id_of(encoding));
  if (length.status != CharLength::incomplete) return length.is_valid() ? length.bytes : -1;
  int needed = is_utf8(id_of(encoding)) ? std::countl_one(static_cast<uint8_t>(*at)) - length.bytes : 1;
  return -1 - needed;
}

unsigned int rb_enc_codepoint_len(const char* at, const char* end, int* length, rb_encoding* encoding) {
  if (at >= end) fail(classes.argument_error, "empty string");
  int bytes = rb_enc_precise_mbclen(at, end, encoding);
  if (bytes <= 0) propagate(raise_invalid_bytes(id_of(encoding)));
  if (length) *length = bytes;
  return decode_char(at, bytes, id_of(encoding));
}

int rb_enc_codelen(int code, rb_encoding* encoding) {
  char bytes[max_char_bytes];
  int length = rb_enc_mbcput(code, bytes, encoding);
  if (length < 0) rb_raise(classes.argument_error, "invalid codepoint 0x%X in %s", code, encoding->name);
  return length;
}

long rb_enc_strlen(const char* start, const char* end, rb_encoding* encoding) {
  return static_cast<long>(count_chars({start, end}, id_of(encoding)));
}
char* rb_enc_nth(const char* start, const char* end, long index, rb_encoding* encoding) {
  return const_cast<char*>(start + byte_offset_of_char({start, end}, index, id_of(encoding)));
}

long rb_memsearch(const void* wanted, long wanted_length, const void* text, long length, rb_encoding* encoding) {
  std::string_view whole(static_cast<const char*>(text), length);
  size_t found = 0;
  while ((found = whole.find(static_cast<const char*>(wanted), found, wanted_length)) != std::string_view::npos) {
    if (found % encoding->min_enc_len == 0) return static_cast<long>(found);
    found++;
  }
  return -1;
}

int rb_enc_tolower(int code, rb_encoding* /*encoding*/) { return code >= 'A' && code <= 'Z' ? code | 0x20 : code; }
int rb_enc_toupper(int code, rb_encoding* /*encoding*/) { return code >= 'a' && code <= 'z' ? code & ~0x20 : code; }
