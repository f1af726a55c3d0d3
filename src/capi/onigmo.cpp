// Onigmo's functions for searching, over Shinku's own engine.
#include <algorithm>
#include <string>

#include "capi/descriptions.h"
#include "core/regexp/searcher.h"
#include "ruby/re.h"

using namespace shinku;
using namespace shinku::capi;

static_assert(offsetof(Regexp, description) == offsetof(RRegexp, ptr) &&
              offsetof(Regexp, source) == offsetof(RRegexp, src) &&
              offsetof(Regexp, use_count) == offsetof(RRegexp, usecnt));
static_assert(offsetof(MatchData, subject) == offsetof(RMatch, str) &&
              offsetof(MatchData, matcher) == offsetof(RMatch, regexp) &&
              offsetof(MatchData, span_count) == sizeof(RMatch) + offsetof(OnigRegion, num_regs) &&
              offsetof(MatchData, described_ends) == sizeof(RMatch) + offsetof(OnigRegion, end));

namespace {

using regexp::Span;

constexpr uint32_t public_options = ONIG_OPTION_IGNORECASE | ONIG_OPTION_EXTEND | ONIG_OPTION_MULTILINE;
thread_local std::string latest_error;
OnigWarnFunc warn_always = onig_null_warn;
OnigWarnFunc warn_verbosely = onig_null_warn;
uint32_t nesting_limit = regexp::max_nesting;

const char* as_bytes(const OnigUChar* text) { return reinterpret_cast<const char*>(text); }

const regexp::Pattern* checked_pattern(VALUE regexp) {
  rb_check_type(regexp, T_REGEXP);
  return ok(pattern_of(regexp.as<Regexp>()));
}

const regexp::Pattern* compiled(const OnigRegexType* regex) { return static_cast<const regexp::Pattern*>(regex->p); }

// The encoding is that of the texts that it searches.
OnigRegexType regex_for(const regexp::Pattern* pattern, EncodingId encoding) {
  return {.p = pattern,
          .num_mem = static_cast<int>(pattern->group_count()),
          .options = pattern->options() & public_options,
          .enc = describe_encoding(encoding)};
}

void store_spans(OnigRegion* region, const Span* spans) {
  for (int group = 0; group < region->num_regs; group++) {
    region->beg[group] = spans[group].begin;
    region->end[group] = spans[group].end;
  }
}

// The whole match, which begins at ONIG_MISMATCH if there is none.
Span search(OnigRegex regex, const OnigUChar* text, const OnigUChar* end, const OnigUChar* start, Direction direction,
            OnigRegion* region) {
  int count = static_cast<int>(compiled(regex)->group_count()) + 1;
  auto* spans = static_cast<Span*>(alloca(count * sizeof(Span)));
  regexp::Subject subject{
      {as_bytes(text), as_bytes(end)}, static_cast<EncodingId>(rb_enc_to_index(regex->enc)), CodeRange::unknown};
  regexp::Outcome outcome =
      start > end ? regexp::Outcome::no_match : compiled(regex)->search(subject, start - text, direction, spans);
  if (outcome == regexp::Outcome::out_of_memory) return {ONIGERR_MEMORY, 0};
  if (outcome != regexp::Outcome::match) return {ONIG_MISMATCH, 0};
  if (region) {
    onig_region_resize(region, count);
    store_spans(region, spans);
  }
  return spans[0];
}

}  // namespace

OnigEncoding OnigEncDefaultCharEncoding;
OnigCaseFoldType OnigDefaultCaseFoldFlag = ONIGENC_CASE_FOLD_MIN;
// Onigmo's bits for what the syntax has.
const OnigSyntaxType OnigSyntaxRuby{0x7ff7d556, 0xa26b3bda, 0x87a003db, 0xe000, {'\\'}};
const OnigSyntaxType* OnigDefaultSyntax = &OnigSyntaxRuby;

// There is nothing to set up.
int onig_init() { return ONIG_NORMAL; }
int onig_initialize(OnigEncoding* /*encodings*/, int /*count*/) { return ONIG_NORMAL; }
int onigenc_init() { return ONIG_NORMAL; }
int onig_end() { return ONIG_NORMAL; }

OnigEncoding onigenc_get_default_encoding() {
  return OnigEncDefaultCharEncoding ? OnigEncDefaultCharEncoding : rb_ascii8bit_encoding();
}
int onigenc_set_default_encoding(OnigEncoding encoding) {
  OnigEncDefaultCharEncoding = encoding;
  return ONIG_NORMAL;
}
void onig_copy_encoding(OnigEncodingType* target, OnigEncoding source) { *target = *source; }

void onig_null_warn(const char* /*message*/) {}
void onig_set_warn_func(OnigWarnFunc warn) { warn_always = warn; }
void onig_set_verb_warn_func(OnigWarnFunc warn) { warn_verbosely = warn; }

// Zero means that there is no limit, or the engine's own.
unsigned int onig_get_match_stack_limit_size() { return 0; }
unsigned int onig_get_parse_depth_limit() { return nesting_limit; }
int onig_set_parse_depth_limit(unsigned int depth) {
  nesting_limit = depth == 0 ? regexp::max_nesting : depth;
  return ONIG_NORMAL;
}

void onig_copy_syntax(OnigSyntaxType* target, const OnigSyntaxType* source) { *target = *source; }
unsigned int onig_get_syntax_op(const OnigSyntaxType* syntax) { return syntax->op; }
unsigned int onig_get_syntax_op2(const OnigSyntaxType* syntax) { return syntax->op2; }
unsigned int onig_get_syntax_behavior(const OnigSyntaxType* syntax) { return syntax->behavior; }
OnigOptionType onig_get_syntax_options(const OnigSyntaxType* syntax) { return syntax->options; }
void onig_set_syntax_op(OnigSyntaxType* syntax, unsigned int op) { syntax->op = op; }
void onig_set_syntax_op2(OnigSyntaxType* syntax, unsigned int op2) { syntax->op2 = op2; }
void onig_set_syntax_behavior(OnigSyntaxType* syntax, unsigned int behavior) { syntax->behavior = behavior; }
void onig_set_syntax_options(OnigSyntaxType* syntax, OnigOptionType options) { syntax->options = options; }
int onig_set_default_syntax(const OnigSyntaxType* syntax) {
  OnigDefaultSyntax = syntax ? syntax : &OnigSyntaxRuby;
  return ONIG_NORMAL;
}
const OnigSyntaxType* onig_get_syntax(const OnigRegexType* /*regex*/) { return &OnigSyntaxRuby; }
OnigCaseFoldType onig_get_default_case_fold_flag() { return OnigDefaultCaseFoldFlag; }
OnigCaseFoldType onig_get_case_fold_flag(const OnigRegexType* /*regex*/) { return OnigDefaultCaseFoldFlag; }

int onig_new_without_alloc(OnigRegex regex, const OnigUChar* source, const OnigUChar* source_end,
                           OnigOptionType options, OnigEncoding encoding, const OnigSyntaxType* syntax,
                           OnigErrorInfo* error) {
  *regex = {};
  if (error) *error = {encoding};
  if (memcmp(syntax, &OnigSyntaxRuby, offsetof(OnigSyntaxType, meta_char_table)) != 0 ||
      (options & ~public_options) != 0)
    return ONIG_NO_SUPPORT_CONFIG;
  auto id = static_cast<EncodingId>(rb_enc_to_index(encoding));
  regexp::Diagnostics diagnostics;
  auto pattern = regexp::Pattern::compile({as_bytes(source), as_bytes(source_end)}, id, options, diagnostics,
                                          std::min<uint32_t>(nesting_that_fits(), nesting_limit));
  for (const auto& warning : diagnostics.warnings)
    (warning.verbose_only ? warn_verbosely : warn_always)(warning.message.c_str());
  latest_error = diagnostics.error;
  if (pattern) *regex = regex_for(pattern.release(), id);
  return regex->p ? ONIG_NORMAL : ONIGERR_PARSER_BUG;
}

int onig_new(OnigRegex* regex, const OnigUChar* source, const OnigUChar* source_end, OnigOptionType options,
             OnigEncoding encoding, const OnigSyntaxType* syntax, OnigErrorInfo* error) {
  *regex = new OnigRegexType;
  int outcome = onig_new_without_alloc(*regex, source, source_end, options, encoding, syntax, error);
  if (outcome != ONIG_NORMAL) delete std::exchange(*regex, nullptr);
  return outcome;
}

int onig_reg_copy(OnigRegex* copy, OnigRegex original) {
  std::string_view source = compiled(original)->source();
  const auto* start = reinterpret_cast<const OnigUChar*>(source.data());
  return onig_new(copy, start, start + source.size(), original->options, original->enc, &OnigSyntaxRuby, nullptr);
}

void onig_free_body(OnigRegex regex) {
  if (regex) delete compiled(regex);
}
void onig_free(OnigRegex regex) {
  onig_free_body(regex);
  delete regex;
}

int onig_error_code_to_str(OnigUChar* message, OnigPosition code, ...) {
  std::string_view text = code == ONIGERR_PARSER_BUG                 ? std::string_view(latest_error)
                          : code == ONIG_MISMATCH                    ? "mismatch"
                          : code == ONIGERR_MEMORY                   ? "failed to allocate memory"
                          : code == ONIG_NO_SUPPORT_CONFIG           ? "no support in this configuration"
                          : code == ONIGERR_UNDEFINED_NAME_REFERENCE ? "undefined name reference"
                                                                     : "invalid argument";
  size_t length = text.copy(reinterpret_cast<char*>(message), ONIG_MAX_ERROR_MESSAGE_LEN - 1);
  message[length] = '\0';
  return static_cast<int>(length);
}

OnigEncoding onig_get_encoding(const OnigRegexType* regex) { return regex->enc; }
OnigOptionType onig_get_options(const OnigRegexType* regex) { return regex->options; }
int onig_check_linear_time(OnigRegex regex) { return compiled(regex)->is_linear_time(); }

int onig_name_to_group_numbers(OnigRegex regex, const OnigUChar* name, const OnigUChar* name_end, int** groups) {
  const regexp::NamedGroup* named = compiled(regex)->find_named_group({as_bytes(name), as_bytes(name_end)});
  if (!named) return ONIGERR_UNDEFINED_NAME_REFERENCE;
  *groups = reinterpret_cast<int*>(const_cast<uint32_t*>(named->groups.data()));
  return static_cast<int>(named->groups.size());
}

OnigPosition onig_scan(OnigRegex regex, const OnigUChar* text, const OnigUChar* end, OnigRegion* region,
                       OnigOptionType options, int (*visit)(OnigPosition, OnigPosition, OnigRegion*, void*),
                       void* data) {
  OnigPosition count = 0;
  for (const OnigUChar* at = text; at <= end; count++) {
    OnigPosition place = onig_search(regex, text, end, at, end, region, options);
    if (place < 0) return place == ONIG_MISMATCH ? count : place;
    if (int answer = visit(count, place, region, data)) return answer;
    at = text + region->end[0] == at ? at + std::max(onigenc_mbclen(at, end, regex->enc), 1) : text + region->end[0];
  }
  return count;
}

void onig_region_init(OnigRegion* region) { *region = {}; }
OnigRegion* onig_region_new() { return static_cast<OnigRegion*>(ruby_xcalloc(1, sizeof(OnigRegion))); }
size_t onig_region_memsize(const OnigRegion* region) {
  return sizeof *region + 2 * sizeof(OnigPosition) * region->allocated;
}

void onig_region_clear(OnigRegion* region) {
  std::fill_n(region->beg, region->num_regs, ONIG_REGION_NOTPOS);
  std::fill_n(region->end, region->num_regs, ONIG_REGION_NOTPOS);
}

void onig_region_free(OnigRegion* region, int frees_itself) {
  if (!region) return;
  free(region->beg);
  free(region->end);
  frees_itself ? free(region) : onig_region_init(region);
}

int onig_region_resize(OnigRegion* region, int count) {
  if (count > region->allocated) {
    for (OnigPosition** offsets : {&region->beg, &region->end}) {
      *offsets = static_cast<OnigPosition*>(ruby_xrealloc2(*offsets, count, sizeof **offsets));
      std::fill(*offsets + region->allocated, *offsets + count, ONIG_REGION_NOTPOS);
    }
    region->allocated = count;
  }
  region->num_regs = count;
  return ONIG_NORMAL;
}

int onig_region_set(OnigRegion* region, int group, int begin, int end) {
  if (group < 0) return ONIGERR_INVALID_ARGUMENT;
  onig_region_resize(region, std::max(region->num_regs, group + 1));
  region->beg[group] = begin;
  region->end[group] = end;
  return ONIG_NORMAL;
}

void onig_region_copy(OnigRegion* target, const OnigRegion* source) {
  if (target == source) return;
  onig_region_resize(target, source->num_regs);
  std::copy_n(source->beg, source->num_regs, target->beg);
  std::copy_n(source->end, source->num_regs, target->end);
}
int rb_reg_region_copy(OnigRegion* target, const OnigRegion* source) {
  onig_region_copy(target, source);
  return ONIG_NORMAL;
}

OnigPosition onig_match(OnigRegex pattern, const OnigUChar* text, const OnigUChar* end, const OnigUChar* at,
                        OnigRegion* region, OnigOptionType options) {
  if (options != ONIG_OPTION_NONE) return ONIGERR_INVALID_ARGUMENT;
  Span match = search(pattern, text, end, at, Direction::anchored, region);
  return match.begin < 0 ? match.begin : match.end - (at - text);
}

OnigPosition onig_search(OnigRegex pattern, const OnigUChar* text, const OnigUChar* end, const OnigUChar* start,
                         const OnigUChar* limit, OnigRegion* region, OnigOptionType options) {
  if (options != ONIG_OPTION_NONE) return ONIGERR_INVALID_ARGUMENT;
  bool is_forward = limit >= start;
  OnigPosition found =
      search(pattern, text, end, start, is_forward ? Direction::forward : Direction::backward, region).begin;
  return found >= 0 && (is_forward ? text + found > limit : text + found < limit) ? ONIG_MISMATCH : found;
}

int onig_number_of_captures(const OnigRegexType* regex) { return static_cast<int>(compiled(regex)->group_count()); }
// Ruby's syntax has no histories, and named groups turn the others off.
int onig_number_of_capture_histories(const OnigRegexType* /*regex*/) { return 0; }
int onig_noname_group_capture_is_active(const OnigRegexType* regex) { return compiled(regex)->named_groups().empty(); }
int onig_number_of_names(const OnigRegexType* regex) {
  return static_cast<int>(compiled(regex)->named_groups().size());
}

// Of the groups that share the name, the last that matched.
int onig_name_to_backref_number(OnigRegex regex, const OnigUChar* name, const OnigUChar* name_end,
                                const OnigRegion* region) {
  const regexp::NamedGroup* named = compiled(regex)->find_named_group({as_bytes(name), as_bytes(name_end)});
  if (!named) return ONIGERR_UNDEFINED_NAME_REFERENCE;
  auto found = std::find_if(named->groups.rbegin(), named->groups.rend(), [&](int group) {
    return region && group < region->num_regs && region->beg[group] != ONIG_REGION_NOTPOS;
  });
  return static_cast<int>(found == named->groups.rend() ? named->groups.back() : *found);
}

int onig_foreach_name(OnigRegex regex, int (*visit)(const OnigUChar*, const OnigUChar*, int, int*, OnigRegex, void*),
                      void* data) {
  for (const regexp::NamedGroup& named : compiled(regex)->named_groups()) {
    const auto* name = reinterpret_cast<const OnigUChar*>(named.name.data());
    auto* groups = reinterpret_cast<int*>(const_cast<uint32_t*>(named.groups.data()));
    if (int answer = visit(name, name + named.name.size(), static_cast<int>(named.groups.size()), groups, regex, data))
      return answer;
  }
  return 0;
}

OnigPosition rb_reg_onig_match(VALUE regexp, VALUE subject, OnigPosition (*match)(OnigRegex, VALUE, OnigRegion*, void*),
                               void* data, OnigRegion* region) {
  OnigRegexType regex = regex_for(checked_pattern(regexp), as_string(subject)->encoding());
  ok(Searcher(regexp, subject.as<String>()).prepare());
  OnigPosition result = match(&regex, subject, region, data);
  asm volatile("" : : "r"(regexp.bits()));  // It owns the pattern.
  if (result < 0) onig_region_free(region, false);
  if (result == ONIGERR_MEMORY) rb_memerror();
  return result;
}

regex_t* rb_reg_prepare_re(VALUE regexp, VALUE subject) {
  checked_pattern(regexp);
  ok(Searcher(regexp, as_string(subject)).prepare());
  describe_regexp(regexp.as_cell());
  auto* regex = static_cast<OnigRegex>(regexp.as<Regexp>()->description);
  regex->enc = rb_enc_get(subject);
  return regex;
}

void capi::describe_regexp(Cell* cell) {
  auto* regexp = static_cast<Regexp*>(cell);
  if (regexp->description || !regexp->source) return;
  const regexp::Pattern* pattern = regexp->pattern.get();
  regexp->description =
      new (new_description(regexp, sizeof(OnigRegexType))) OnigRegexType(regex_for(pattern, pattern->encoding()));
}

void capi::describe_match(Cell* cell) {
  auto* match = static_cast<MatchData*>(cell);
  if (match->described_count < match->span_count) {
    match->described_begins = static_cast<int64_t*>(new_description(match, match->span_count * sizeof(Span)));
    match->described_ends = match->described_begins + match->span_count;
    match->described_count = match->span_count;
  }
  store_spans(reinterpret_cast<OnigRegion*>(&match->described_count), match->spans);
}
