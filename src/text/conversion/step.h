// One step of a conversion: between two neighbouring encodings, or a decorator. Transcoder joins them.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <string>

#include "text/encoding.h"

namespace shinku::conversion {

struct Reading {
  enum Verdict : uint8_t { converted, invalid, incomplete, undefined } verdict;
  uint8_t bytes = 0;  // If it is invalid, up to and with the byte that shows that.
};

// It may keep state, so it serves one text.
class Step {
 public:
  virtual ~Step() = default;

  // Of text that is not empty. It has no effect unless the verdict is `converted`.
  virtual Reading convert_character(std::string_view, std::string& out) = 0;
  // Takes characters from the front for as long as they convert.
  virtual void convert_run(std::string_view&, std::string& out) = 0;
  // Gives out what it has held back, and returns a stateful encoding to its first state.
  virtual void finish(std::string& out) = 0;

  std::optional<EncodingId> source;
  std::optional<EncodingId> destination;
  // As messages spell them. A decorator has only the second.
  std::string_view source_name = "";
  std::string_view destination_name;
  uint8_t unit_bytes = 1;         // Invalid input is dropped in whole units.
  bool takes_insertions = false;  // If it is the last, inserted text must pass through it.
};

// Each gives null for what it does not know.
std::unique_ptr<Step> open_unicode_form(EncodingId source, EncodingId destination);
std::unique_ptr<Step> open_japanese(EncodingId source, EncodingId destination);
std::unique_ptr<Step> open_decorator(std::string_view name);

// The bytes that a rule reads.
struct Bytes {
  std::string_view text;

  uint8_t operator[](size_t index) const { return text[index]; }
  [[nodiscard]] size_t size() const { return text.size(); }
  [[nodiscard]] bool is_in(size_t index, uint8_t low, uint8_t high) const {
    return (*this)[index] >= low && (*this)[index] <= high;
  }
  // For a character of so many bytes, of which all after the first must be in this range.
  [[nodiscard]] Reading with_trail(uint8_t count, uint8_t low, uint8_t high) const {
    for (uint8_t index = 1; index < count; index++) {
      if (index == size()) return {Reading::incomplete};
      if (!is_in(index, low, high)) return {Reading::invalid, uint8_t(index + 1)};
    }
    return {Reading::converted, count};
  }
};

// Where a rule writes. There is always room for what one character becomes.
struct Output {
  static constexpr size_t room = 260;
  char* at;

  void put(std::integral auto... bytes) { ((*at++ = char(bytes)), ...); }
  void put(std::string_view bytes) { at = std::copy(bytes.begin(), bytes.end(), at); }
};

// A step is written as a rule, which adds `Reading read(Bytes, Output&)` to this and hides what it needs to.
struct Rule {
  // Converts as much at the start as needs no closer look, and returns its size. There is room for four times the text.
  size_t pass_plain(std::string_view, Output&) { return 0; }
  void finish(Output&) {}

  static size_t copy_ascii(std::string_view text, Output& out) {
    if (uint8_t(text[0]) >= 0x80) return 0;
    size_t count = ascii_prefix_length(text);
    out.put(text.substr(0, count));
    return count;
  }
};

template <class Kind>
class StepByRule final : public Step {
 public:
  explicit StepByRule(Kind rule) : rule_(rule) {}

  Reading convert_character(std::string_view text, std::string& out) override {
    char buffer[Output::room];
    Output output{buffer};
    Reading reading = rule_.read({text}, output);
    out.append(buffer, output.at - buffer);
    return reading;
  }

  void convert_run(std::string_view& input, std::string& out) override {
    constexpr size_t piece_bytes = 1024;
    char buffer[5 * piece_bytes + Output::room];
    std::string_view text = input;
    for (bool goes_on = true; goes_on && !text.empty();) {
      Output output{buffer};
      while (goes_on && !text.empty() && output.at < buffer + piece_bytes) {
        size_t count = rule_.pass_plain({text.data(), std::min(text.size(), piece_bytes)}, output);
        if (count == 0) {
          Reading reading = rule_.read({text}, output);
          goes_on = reading.verdict == Reading::converted;
          if (goes_on) count = reading.bytes;
        }
        text.remove_prefix(count);
      }
      out.append(buffer, output.at - buffer);
    }
    input = text;
  }

  void finish(std::string& out) override {
    char buffer[Output::room];
    Output output{buffer};
    rule_.finish(output);
    out.append(buffer, output.at - buffer);
  }

 private:
  Kind rule_;
};

template <class Kind>
std::unique_ptr<Step> step_by(Kind rule, uint8_t unit_bytes = 1) {
  auto step = std::make_unique<StepByRule<Kind>>(rule);
  step->unit_bytes = unit_bytes;
  return step;
}

}  // namespace shinku::conversion
