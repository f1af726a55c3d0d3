// String#tr and tr_s.
#include <algorithm>
#include <utility>

#include "core/string/scratch.h"
#include "core/string/selector.h"
#include "text/byte_vector.h"

namespace shinku {
namespace {

class Translation {
 public:
  static constexpr uint32_t untouched = UINT32_MAX;
  static constexpr uint32_t removed = UINT32_MAX - 1;

  Status parse(String* from, String* to) {
    Selector targets;
    TRY(parse_selector(from, true, sources_));
    TRY(parse_selector(to, false, targets));
    last_target_ = targets.intervals.empty() ? removed : targets.intervals.back().last;
    if (sources_.is_negated) targets.intervals.clear();
    pair_up(targets.intervals);
    std::memset(small_, UINT8_MAX, sizeof small_);  // All untouched.
    if (sources_.is_negated) std::ranges::fill(small_, last_target_);
    for (const Run& run : runs_) {
      for (uint32_t code = run.first; code <= std::min(run.last, 255U); code++) small_[code] = run.target_of(code);
    }
    return success;
  }

  uint32_t operator()(uint32_t code) const {
    if (code < 256) return small_[code];
    auto holds = [code](const Run& run) { return code >= run.first && code <= run.last; };
    auto found = std::find_if(runs_.rbegin(), runs_.rend(), holds);
    return found == runs_.rend() ? unlisted() : found->target_of(code);
  }

 private:
  struct Run {
    uint32_t first;
    uint32_t last;
    uint32_t target;
    bool ascends;

    [[nodiscard]] uint32_t target_of(uint32_t code) const { return ascends ? target + (code - first) : target; }
  };

  [[nodiscard]] uint32_t unlisted() const { return sources_.is_negated ? last_target_ : untouched; }

  void pair_up(std::vector<CodeInterval>& targets) {
    auto target = targets.begin();
    for (auto [first, last] : sources_.intervals) {
      while (first <= last && target != targets.end()) {
        uint32_t count = std::min(last - first, target->last - target->first) + 1;
        runs_.push_back({first, first + count - 1, target->first, true});
        first += count;
        target->first += count;
        if (target->first > target->last) ++target;
      }
      if (first <= last) runs_.push_back({first, last, sources_.is_negated ? untouched : last_target_, false});
    }
  }

  Selector sources_;
  std::vector<Run> runs_;  // A later one overrides an earlier one.
  uint32_t last_target_ = removed;
  uint32_t small_[256];
};

// The commonest use, which needs no table.
String* with_byte_replaced(String* string, char from, char to) {
  std::string_view text = string->bytes();
  if (text.find(from) == std::string_view::npos) return nullptr;
  String* result = new_blank_string(text.size(), string->encoding(), CodeRange::ascii);
  map_bytes(text, result->data, [=](ByteVector bytes) { return bytes == int8_t(from) ? int8_t(to) : bytes; });
  return result;
}

// For when each byte stays or becomes another.
String* with_bytes_translated(String* string, const Translation& translation, EncodingId encoding) {
  std::string_view text = string->bytes();
  String* result = new_blank_string(text.size(), encoding);
  uint32_t untouched_by_all = Translation::untouched;
  for (char* out = result->data; uint8_t byte : text) {
    uint32_t target = translation(byte);
    untouched_by_all &= target;
    *out++ = static_cast<char>(target ^ ((target ^ byte) & -(target >> 31)));  // The byte if it is untouched.
  }
  return untouched_by_all == Translation::untouched ? nullptr : result;
}

Result<String*> translated(String* string, String* from, String* to, bool squeezes) {
  if (string->size() == 0) return nullptr;
  if (!squeezes && from->size() == 1 && to->size() == 1 && string->is_ascii() && from->is_ascii() && to->is_ascii()) {
    return with_byte_replaced(string, from->bytes()[0], to->bytes()[0]);
  }
  EncodingId encoding = TRY(check_compatible(string, from));
  if (to->size() > 0 && encoding != TRY(check_compatible(string, to))) encoding = TRY(check_compatible(from, to));
  Translation translation;
  TRY(translation.parse(from, from->size() == 0 ? from : to));
  bool has_byte_targets = is_single_byte(encoding) || to->is_ascii();
  if (has_byte_targets && !squeezes && to->size() > 0 && has_single_byte_chars(string)) {
    return with_bytes_translated(string, translation, encoding);
  }
  size_t most_bytes = string->size() * (has_byte_targets ? 1 : max_char_length(encoding));
  ScratchText scratch;
  std::string& text = *TRY(scratch.lend(most_bytes));
  text.resize(most_bytes);
  size_t size = 0;
  bool changed = false;
  uint32_t previous = Translation::untouched;
  TRY(for_each_code_point(string, [&](uint32_t code, std::string_view bytes) {
    if (text.size() - size < max_char_bytes) text.resize(text.size() + 2 * max_char_bytes);
    uint32_t target = translation(code);
    bool repeats = squeezes && std::exchange(previous, target) == target;
    if (target == Translation::untouched) {
      for (char byte : bytes) text[size++] = byte;
      return;
    }
    changed = true;
    if (target == Translation::removed || repeats) return;
    if (has_byte_targets) {
      text[size++] = static_cast<char>(target);
    } else {
      size += encode_char(target, encoding, &text[size]);
    }
  }));
  text.resize(size);
  return changed ? scratch.to_string(encoding) : nullptr;
}

template <bool Squeezes>
Value tr(String* self, ToStr from, ToStr to) {
  return changed_copy(self, TRY(translated(self, from, to, Squeezes)));
}

template <bool Squeezes>
Value tr_bang(Mutable<String> self, ToStr from, ToStr to) {
  return changed_in_place(self, TRY(translated(self, from, to, Squeezes)));
}

}  // namespace

BUILTINS {
  define_method(classes.string, "tr", tr<false>);
  define_method(classes.string, "tr!", tr_bang<false>);
  define_method(classes.string, "tr_s", tr<true>);
  define_method(classes.string, "tr_s!", tr_bang<true>);
}

}  // namespace shinku
