// Choosing the places at which the matcher tries.
#include <algorithm>

#include "regexp/matcher.h"

namespace shinku::regexp {

using Start = Program::Start;

Matcher::Result Matcher::run(Direction direction, size_t start, Span* captures) {
  if (!prepare()) return Result::out_of_memory;
  const char* at = text_.begin + start;
  Result result = Result::no_match;
  if (direction == Direction::backward) {
    result = search_backward(at);
  } else if (direction == Direction::forward && !program_.has_one_start()) {
    result = search_forward(at);
  } else if (program_.may_start_at[text_.next_byte(at)]) {
    result = attempt(at);
  }
  if (result == Result::match && captures) copy_spans(program_, &registers_->position, text_.begin, captures);
  return result;
}

// The first place from here on where a match might start, or null.
inline const char* Matcher::next_candidate(const char* at) const {
  const bool* may_start_at = program_.may_start_at;
  const char* end = text_.end;
  if (program_.start == Start::prefix) return text_.find(program_.prefix, at);
  if (program_.start == Start::line_start) {
    while ((at != text_.begin && at[-1] != '\n') || !may_start_at[text_.next_byte(at)]) {
      const void* newline = std::memchr(at, '\n', end - at);
      if (!newline) return nullptr;
      at = static_cast<const char*>(newline) + 1;
    }
    return at;
  }
  if (text_.has_single_bytes()) {
    while (at != end && !may_start_at[uint8_t(*at)]) at++;
  } else {
    while (at != end && !may_start_at[uint8_t(*at)]) at = text_.after(at);
  }
  return at != end || may_start_at[ByteSet::end] ? at : nullptr;
}

Matcher::Result Matcher::search_forward(const char* at) {
  if (size_t(text_.end - at) > program_.max_bytes_to_end) {
    at = text_.start_of_character(text_.end - program_.max_bytes_to_end);
  }
  // Looking for the required text pays only where attempts fail.
  const char* required = at;
  while ((at = next_candidate(at)) && size_t(text_.end - at) >= program_.min_bytes) {
    if (Result result = attempt(at); result != Result::no_match || at == text_.end) return result;
    const char* run_end = program_.leading_run ? text_.match_all(program_.sets[*program_.leading_run], at) : at;
    at = text_.skip_to_required(program_, run_end != at ? run_end : text_.after(at), required);
    if (!at) break;
  }
  return Result::no_match;
}

Matcher::Result Matcher::search_backward(const char* at) {
  for (;; at = text_.before(at)) {
    Result result = program_.may_start_at[text_.next_byte(at)] ? attempt(at) : Result::no_match;
    if (result != Result::no_match || at == text_.begin) return result;
  }
}

}  // namespace shinku::regexp
