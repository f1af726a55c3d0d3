// Regexps and MatchData.
#include <array>

#include "capi/api.h"
#include "core/regexp/regexp.h"
#include "ruby/re.h"
#include "runtime/values/string.h"

using namespace shinku;
using namespace shinku::capi;

VALUE rb_reg_new_str(VALUE source, int options) {
  return call_method(classes.regexp, "new", {source, Value::fixnum(options)});
}
VALUE rb_reg_new(const char* source, long length, int options) {
  return rb_reg_new_str(rb_str_new(source, length), options);
}
VALUE rb_enc_reg_new(const char* source, long length, rb_encoding* encoding, int options) {
  return rb_reg_new_str(rb_enc_str_new(source, length, encoding), options);
}
VALUE rb_reg_regcomp(VALUE source) { return rb_reg_new_str(source, 0); }
VALUE rb_reg_alloc() { return rb_obj_alloc(classes.regexp); }
VALUE rb_reg_init_str(VALUE regexp, VALUE source, int options) {
  call_core(classes.regexp, "initialize", regexp, {source, Value::fixnum(options)});
  return regexp;
}
VALUE rb_reg_quote(VALUE text) { return quote_for_regexp(as_string(text)); }
int rb_reg_options(VALUE regexp) { return static_cast<int>(call_core(classes.regexp, "options", regexp).as_fixnum()); }
VALUE rb_reg_match(VALUE regexp, VALUE subject) { return call_core(classes.regexp, "=~", regexp, {subject}); }
VALUE rb_reg_match2(VALUE regexp) { return call_core(classes.regexp, "~", regexp); }
int rb_reg_backref_number(VALUE match, VALUE group) {
  rb_check_type(match, T_MATCH);
  return static_cast<int>(ok(match.as<MatchData>()->resolve_group(group)));
}
VALUE rb_reg_nth_defined(int index, VALUE match) {
  if (match.is_nil()) return nil;
  auto count = static_cast<int>(checked<MatchData>(match, T_MATCH)->span_count);
  return index >= count || index <= -count ? VALUE(nil) : boolean(!rb_reg_nth_match(index, match).is_nil());
}
VALUE rb_reg_match_last(VALUE match) { return primitive("match_last_group", {match}); }
VALUE rb_reg_nth_match(int index, VALUE match) {
  return match.is_nil() ? match : call_core(classes.match_data, "[]", match, {Value::fixnum(index)});
}
VALUE rb_reg_last_match(VALUE match) { return rb_reg_nth_match(0, match); }
VALUE rb_reg_match_pre(VALUE match) { return primitive("match_before", {match}); }
VALUE rb_reg_match_post(VALUE match) { return primitive("match_after", {match}); }

// It keeps CRuby from reusing the object, which Shinku never does.
void rb_match_busy(VALUE /*match*/) {}

long rb_reg_search(VALUE regexp, VALUE subject, long byte_offset, int is_backward) {
  rb_check_type(regexp, T_REGEXP);
  if (static_cast<size_t>(byte_offset) > as_string(subject)->size()) {
    rb_backref_set(nil);
    return -1;
  }
  VALUE match = match_regexp(regexp.as<Regexp>(), subject.as<String>(), byte_offset,
                             is_backward ? Direction::backward : Direction::forward);
  return match.is_nil() ? -1 : call_core(classes.match_data, "bytebegin", match, {Value::fixnum(0)}).as_fixnum();
}

// The nearest start of a character.
long rb_reg_adjust_startpos(VALUE /*regexp*/, VALUE subject, long byte_offset, int is_backward) {
  std::string_view bytes = as_string(subject)->bytes();
  if (byte_offset <= 0 || static_cast<size_t>(byte_offset) >= bytes.size()) return byte_offset;
  const char* at = bytes.data() + byte_offset;
  const char* head = rb_enc_left_char_head(bytes.data(), at, bytes.end(), rb_enc_get(subject));
  if (head < at && !is_backward) head += rb_enc_mbclen(head, bytes.end(), rb_enc_get(subject));
  return head - bytes.data();
}

VALUE rb_reg_regsub(VALUE replacement, VALUE subject, OnigRegion* region, VALUE regexp) {
  Array* spans = new_array();
  for (int group = 0; group < region->num_regs; group++)
    spans->push(array_of(Value::fixnum(region->beg[group]), Value::fixnum(region->end[group])));
  return primitive("extension_expand_replacement", {replacement, subject, spans, regexp});
}

// What a letter after a literal stands for.
int rb_char_to_option_kcode(int letter, int* option, int* encoding_index) {
  constexpr std::string_view encoding_letters = "nesu";
  constexpr std::array encodings{"BINARY", "EUC-JP", "Windows-31J", "UTF-8"};
  size_t place = encoding_letters.find(static_cast<char>(letter));
  bool names_encoding = place != std::string_view::npos;
  *encoding_index = names_encoding ? rb_enc_find_index(encodings[place]) : -1;
  *option = letter == 'i'    ? ONIG_OPTION_IGNORECASE
            : letter == 'x'  ? ONIG_OPTION_EXTEND
            : letter == 'm'  ? ONIG_OPTION_MULTILINE
            : letter == 'n'  ? static_cast<int>(regexp::no_encoding)
            : names_encoding ? static_cast<int>(regexp::fixed_encoding)
                             : 0;
  return names_encoding && letter != 'n' ? 1 : *option;
}
