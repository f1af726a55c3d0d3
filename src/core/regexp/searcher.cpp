// Runs the engine for Ruby: checks encodings, takes interrupts, keeps to timeouts and makes MatchData.
#include "core/regexp/searcher.h"

#include <algorithm>
#include <chrono>

#include "core/encoding/encoding.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "text/search.h"

namespace shinku {
namespace {

using regexp::Outcome;
using regexp::Span;

Module* timeout_error;
std::atomic<double> default_timeout;

// Decides whether a long search goes on. The clock starts at the first check, so a short search never reads it.
struct Supervisor {
  double timeout;
  std::chrono::steady_clock::time_point started{};

  Status check() {
    TRY(poll());
    double limit = timeout > 0 ? timeout : default_timeout.load();
    if (limit == 0) return success;
    auto now = std::chrono::steady_clock::now();
    if (started == decltype(started)()) started = now;
    if (std::chrono::duration<double>(now - started).count() < limit) return success;
    return raise(timeout_error, "regexp match timeout");
  }
};

[[gnu::cold]] Unwind raise_incompatible(const regexp::Pattern& pattern, EncodingId encoding) {
  return raise(classes.compatibility_error, "incompatible encoding regexp match (",
               encoding_display_name(pattern.encoding()), " regexp with ", encoding_display_name(encoding), " string)");
}

constexpr uint32_t nesting_that_always_fits = 8;  // In the room below the floor.

[[gnu::noinline]] Status check_unusual_subject(Regexp* regexp, const regexp::Subject& subject) {
  if (subject.code_range == CodeRange::broken) return raise_invalid_bytes(subject.encoding);
  const regexp::Pattern& pattern = *TRY(pattern_of(regexp));
  if (!pattern.accepts(subject)) return raise_incompatible(pattern, subject.encoding);
  if (pattern.nesting() > nesting_that_fits()) return raise_stack_overflow();
  if (pattern.options() & regexp::no_encoding && subject.code_range != CodeRange::ascii &&
      subject.encoding != EncodingId::binary) {
    TRY(warn(WarningLevel::always,
             {"historical binary regexp match /.../n against ", encoding_display_name(subject.encoding), " string"}));
  }
  return success;
}

// Raises unless the Regexp can search it.
[[gnu::always_inline]] inline Status read_subject(Regexp* regexp, String* string, regexp::Subject& subject) {
  subject.code_range = string->code_range();
  subject.bytes = string->bytes();
  subject.encoding = string->encoding();
  const regexp::Pattern* pattern = regexp->source ? regexp->pattern.get() : nullptr;
  bool is_usual = pattern && subject.code_range != CodeRange::broken && pattern->accepts(subject) &&
                  pattern->nesting() <= nesting_that_always_fits &&
                  ((pattern->options() & regexp::no_encoding) == 0 || subject.code_range == CodeRange::ascii);
  return is_usual ? success : check_unusual_subject(regexp, subject);
}

[[gnu::always_inline]] inline Result<bool> run_search(Regexp* regexp, const regexp::Subject& subject, size_t offset,
                                                      Direction direction, Span* spans) {
  Supervisor supervisor{regexp->timeout};
  regexp::Interrupt interrupt{[](void* context) { return static_cast<Supervisor*>(context)->check().failed; },
                              &supervisor};
  Outcome outcome = regexp->pattern->search(subject, offset, direction, spans, interrupt);
  // The pattern and the bytes must outlive a collection during the search.
  asm volatile("" : : "r"(regexp), "r"(subject.bytes.data()));
  if (outcome == Outcome::interrupted) return Unwind{};
  if (outcome == Outcome::out_of_memory) return raise_no_memory();
  return outcome == Outcome::match;
}

Value timeout_value(double seconds) { return seconds > 0 ? new_float(seconds) : Value::nil(); }

Value set_default_timeout(Value, Value seconds) {
  default_timeout = TRY(coerce_to_timeout(seconds));
  return seconds;
}

}  // namespace

Result<double> coerce_to_timeout(Value seconds) {
  if (seconds.is_nil()) return 0.0;
  double number = TRY(coerce_to_float(seconds));
  if (number <= 0) return raise(classes.argument_error, "invalid timeout: ", TRY(stringify(seconds)));
  // Ruby keeps nanoseconds in 64 bits.
  return std::min(number, double(UINT64_MAX) / 1e9);
}

Result<const regexp::Pattern*> pattern_of(Regexp* regexp) {
  if (!regexp->source) return raise(classes.type_error, "uninitialized Regexp");
  return regexp->pattern.get();
}

uint32_t nesting_that_fits() {
  auto room = intptr_t(reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - current.stack_floor);
  return std::clamp<intptr_t>(room / intptr_t{regexp::stack_bytes_per_nesting}, nesting_that_always_fits,
                              regexp::max_nesting);
}

String* frozen_text(String* string) {
  if (string->is_frozen()) return string;
  String* copy = copy_string(string);
  copy->freeze();
  return copy;
}

Value text_of_span(String* subject, Span span) {
  return span.begin < 0 ? Value::nil()
                        : new_substring(subject, span.begin, std::max<int64_t>(span.end - span.begin, 0));
}

Status Searcher::prepare() {
  regexp_ = pattern_.try_as<Regexp>();
  if (!regexp_) {
    TRY(check_compatible(subject_, pattern_.as<String>()));
    text_ = {subject_->bytes(), subject_->encoding(), subject_->code_range()};
    return success;
  }
  TRY(read_subject(regexp_, subject_, text_));
  span_count_ = regexp_->pattern->group_count() + 1;
  if (span_count_ > inline_spans)
    spans_ = reinterpret_cast<Span*>(new_byte_buffer(span_count_ * sizeof(Span))->bytes());
  return success;
}

void Searcher::hold_still() {
  subject_ = frozen_text(subject_);
  text_.bytes = subject_->bytes();
  if (!regexp_) pattern_ = frozen_text(pattern_.as<String>());
}

Result<bool> Searcher::find_text(size_t byte_offset, Direction direction) {
  auto* needle = pattern_.as<String>();
  if (needle->code_range() == CodeRange::broken && direction != Direction::anchored) return false;
  auto search = direction == Direction::backward ? find_last_substring : find_substring;
  std::string_view bytes = needle->bytes();
  size_t found = direction != Direction::anchored
                     ? search(text_.bytes, bytes, byte_offset, text_.encoding, text_.code_range)
                 : text_.bytes.substr(byte_offset).starts_with(bytes) ? byte_offset
                                                                      : not_found;
  if (found == not_found) return false;
  spans_[0] = {int64_t(found), int64_t(found + bytes.size())};
  return true;
}

Result<bool> Searcher::find(size_t byte_offset, Direction direction) {
  bool found =
      TRY(regexp_ ? run_search(regexp_, text_, byte_offset, direction, spans_) : find_text(byte_offset, direction));
  has_matched_ |= found;
  return found;
}

size_t Searcher::after_character(size_t byte_offset) const {
  if (byte_offset >= text_.bytes.size()) return byte_offset + 1;
  return byte_offset + char_length(text_.bytes.begin() + byte_offset, text_.bytes.end(), text_.encoding);
}

Result<bool> Searcher::find_next() {
  // Another thread may run at a poll, and any gsub! but a very long one is to be atomic.
  constexpr uint32_t matches_between_polls = 1 << 14;
  if (++search_count_ % matches_between_polls == 0) TRY(poll());
  if (!TRY(find(next_offset_))) return false;
  next_offset_ = std::max(next_offset_, end());
  if (begin() == end() || end() < next_offset_) next_offset_ = after_character(next_offset_);
  return true;
}

Value Searcher::match_data() {
  if (!has_matched_) return Value::nil();
  hold_still();
  size_t bytes = sizeof(MatchData) + span_count_ * sizeof(Span);
  auto* match = allocate_shaped<MatchData>(CellType::match, bare_shape_id(classes.match_data), bytes);
  match->subject.set(match, subject_);
  match->matcher.set(match, pattern_);
  match->spans = reinterpret_cast<Span*>(match + 1);
  match->span_count = span_count_;
  std::copy_n(spans_, span_count_, match->spans);
  return match;
}

void Searcher::set_last_match() {
  if (Env* home = home_of_specials()) set_special(home, Special::last_match, match_data());
}

Value search_regexp(Regexp* regexp, String* subject, size_t byte_offset, Direction direction) {
  Searcher searcher(regexp, subject);
  TRY(searcher.prepare());
  TRY(searcher.find(byte_offset, direction));
  return searcher.match_data();
}

Value match_regexp(Regexp* regexp, String* subject, size_t byte_offset, Direction direction) {
  Value match = TRY(search_regexp(regexp, subject, byte_offset, direction));
  set_special(Special::last_match, match);
  return match;
}

Result<bool> regexp_matches(Regexp* regexp, String* subject, size_t byte_offset) {
  regexp::Subject text;
  TRY(read_subject(regexp, subject, text));
  return run_search(regexp, text, byte_offset, Direction::forward, nullptr);
}

Result<bool> search_after(Regexp* regexp, String* subject, size_t skipped, size_t byte_offset, Direction direction,
                          Span* spans) {
  regexp::Subject text;
  TRY(read_subject(regexp, subject, text));
  if (byte_offset > text.bytes.size()) return false;
  text.bytes.remove_prefix(skipped);
  return run_search(regexp, text, byte_offset - skipped, direction, spans);
}

BUILTINS {
  timeout_error = define_class(classes.regexp, "TimeoutError", classes.regexp_error);
  add_root(&timeout_error);
  define_singleton_method(
      classes.regexp, "timeout", +[](Value) { return timeout_value(default_timeout); });
  define_singleton_method(classes.regexp, "timeout=", set_default_timeout);
  define_method(
      classes.regexp, "timeout", +[](Regexp* self) { return timeout_value(self->timeout); });
}

}  // namespace shinku
