// String#succ, and the sequences that upto makes of it.
#include <algorithm>

#include "core/string/edit.h"
#include "core/string/text.h"
#include "runtime/calls/block.h"
#include "runtime/calls/call.h"
#include "runtime/values/integer.h"
#include "text/ascii.h"
#include "text/unicode.h"
#include "text/utf8.h"

namespace shinku {
namespace {

// Counts up from the right, as an odometer does. A character only ever becomes one of the same byte length.
class Odometer {
 public:
  explicit Odometer(String* string) : text_(string->bytes()), encoding_(string->encoding()) {}

  std::string advance() {
    if (!text_.empty() && !advance_alphanumerics() && (has_wrapped_ || !advance_any())) {
      text_.insert(carry_offset_, EncodedChar(carry_, encoding_));
    }
    return std::move(text_);
  }

 private:
  // Moves to the previous valid character.
  bool step_left() {
    while (offset_ > 0) {
      offset_ = previous_char_start(text_, offset_, encoding_);
      CharLength length = precise_char_length(&text_[offset_], text_.data() + text_.size(), encoding_);
      if (!length.is_valid()) continue;
      size_ = length.bytes;
      code_ = decode_char(&text_[offset_], length.bytes, encoding_);
      return true;
    }
    return false;
  }

  void write(uint32_t code) { text_.replace(offset_, size_, EncodedChar(code, encoding_)); }

  // The nearest character in that direction.
  [[nodiscard]] std::optional<uint32_t> neighbour(int64_t code, int direction) const {
    int64_t highest = is_unicode(encoding_) ? utf8::max_code : (int64_t{1} << 8 * size_) - 1;
    while ((code += direction) >= lowest_code() && code <= highest) {
      size_t size = EncodedChar(code, encoding_).size();
      if (size == size_) return code;
      if (size != 0 && (size > size_) == (direction > 0)) break;
    }
    return std::nullopt;
  }
  [[nodiscard]] int64_t lowest_code() const {
    return size_ == 1 || is_unicode(encoding_) ? 0 : int64_t{0x80} << 8 * (size_ - 1);
  }

  [[nodiscard]] bool is(std::optional<uint32_t> code, CharType type) const {
    return code && has_char_type(*code, type, encoding_);
  }

  // True if nothing is left to carry.
  bool advance_alphanumerics() {
    bool after_gap = false;
    uint32_t wrapped = 0;
    for (offset_ = text_.size(); step_left();) {
      // "1.9" goes on to "2.0", but "a-9" to "a-10".
      if (after_gap && ((ascii::is_alpha(wrapped) && ascii::is_digit(code_)) ||
                        (ascii::is_digit(wrapped) && ascii::is_alpha(code_)))) {
        break;
      }
      after_gap = true;
      CharType type = is(code_, CharType::digit) ? CharType::digit : CharType::alpha;
      if (!is(code_, type)) continue;
      std::optional<uint32_t> next = neighbour(code_, 1);
      if (next && !is(next, type)) next = neighbour(*next, 1);  // One other character may interrupt an alphabet.
      if (is(next, type)) {
        write(*next);
        return true;
      }
      uint32_t first = code_;
      while (is(neighbour(first, -1), type)) first = *neighbour(first, -1);
      if (first == code_) continue;
      write(wrapped = first);
      carry_ = type == CharType::digit ? *neighbour(first, 1) : first;
      carry_offset_ = offset_;
      has_wrapped_ = true;
      after_gap = false;
    }
    return false;
  }

  bool advance_any() {
    for (offset_ = text_.size(); step_left(); carry_offset_ = offset_) {
      std::optional<uint32_t> next = neighbour(code_, 1);
      write(next ? *next : *neighbour(lowest_code() - 1, 1));
      if (next) return true;
    }
    return false;
  }

  std::string text_;
  EncodingId encoding_;
  // The character at hand.
  size_t offset_ = 0;
  size_t size_ = 0;
  uint32_t code_ = 0;

  bool has_wrapped_ = false;
  uint32_t carry_ = 1;
  size_t carry_offset_ = 0;
};

Value succ(String* self) { return string_successor(self); }
Value succ_bang(Mutable<String> self) { return changed_in_place(self, string_successor(self)); }

bool is_numeral(String* string) {
  std::string_view text = string->bytes();
  return !text.empty() && string->is_ascii() && std::all_of(text.begin(), text.end(), ascii::is_digit);
}

Status yield_bytes(int first, int last, EncodingId encoding, Block* block) {
  for (int code = first; code <= last; code++) TRY(yield(block, new_string(EncodedChar(code, encoding), encoding)));
  return success;
}

Status yield_numerals(String* first, String* last, bool exclusive, Block* block) {
  Value end = integer_from_digits(last->bytes(), 10);
  Value number = integer_from_digits(first->bytes(), 10);
  size_t width = first->size();
  for (; compare_integers(number, end) < (exclusive ? 0 : 1); number = add_integers(number, Value::fixnum(1))) {
    String* digits = integer_to_string(number);
    if (digits->size() < width) digits->splice(0, 0, std::string(width - digits->size(), '0'));
    TRY(yield(block, digits));
    TRY(poll());
  }
  return success;
}

Status yield_successors(String* first, String* last, bool exclusive, Block* block) {
  int order = compare_strings(first, last);
  if (order > 0 || (exclusive && order == 0)) return success;
  String* after_last = TRY(coerce_to_string(TRY(call(last, "succ"_sym))));
  for (String* string = copy_string(first); !strings_equal(string, after_last);) {
    Value next = !exclusive && strings_equal(string, last) ? Value::nil() : TRY(call(string, "succ"_sym));
    TRY(yield(block, string));
    TRY(poll());
    if (next.is_nil()) break;
    string = TRY(coerce_to_string(next));
    if ((exclusive && strings_equal(string, last)) || string->size() > last->size() || string->size() == 0) break;
  }
  return success;
}

Value upto(String* self, String* last, Value exclusive, Block* block) {
  EncodingId encoding = TRY(check_compatible(self, last));
  if (self->size() == 1 && last->size() == 1 && self->is_ascii() && last->is_ascii()) {
    TRY(yield_bytes(self->bytes()[0], last->bytes()[0] - exclusive.is_truthy(), encoding, block));
  } else if (is_numeral(self) && is_numeral(last)) {
    TRY(yield_numerals(self, last, exclusive.is_truthy(), block));
  } else {
    TRY(yield_successors(self, last, exclusive.is_truthy(), block));
  }
  return self;
}

}  // namespace

String* string_successor(String* string) {
  std::string_view text = string->bytes();
  // Usually a letter or digit near the end takes the carry.
  size_t last = text.find_last_not_of("9zZ");
  if (last != std::string_view::npos && string->is_ascii() && ascii::is_alnum(text[last])) {
    String* next = new_string(text, string->encoding());
    next->data[last]++;
    for (char& byte : std::span(next->data, text.size()).subspan(last + 1))
      byte = byte == '9' ? '0' : char(byte - ('z' - 'a'));
    next->assume_code_range(CodeRange::ascii);
    return next;
  }
  return new_string(Odometer(string).advance(), string->encoding());
}

BUILTINS {
  define_method(classes.string, "succ", succ);
  define_method(classes.string, "next", succ);
  define_method(classes.string, "succ!", succ_bang);
  define_method(classes.string, "next!", succ_bang);
  define_primitive("string_upto", upto);
}

}  // namespace shinku
