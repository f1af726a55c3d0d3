// String#unpack and unpack1.
#include <algorithm>
#include <cstring>
#include <utility>

#include "core/pack/printable.h"
#include "core/pack/template.h"
#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/values/array.h"
#include "runtime/values/integer.h"
#include "text/ascii.h"
#include "text/utf8.h"

namespace shinku {
namespace {

// The values go to the block or the Array. With neither, it stops at the first.
class Unpacker {
 public:
  Unpacker(String* source, size_t offset, String* format, Array* results, Block* block)
      : source_(source),
        whole_((block ? copy_string(source) : source)->bytes()),
        rest_(whole_.substr(std::min(offset, whole_.size()))),
        reader_(format, "unpack"),
        results_(results),
        block_(block) {}

  Value run() {
    while (!is_done()) {
      Directive directive;
      TRY(reader_.read(directive));
      if (!directive.letter) break;
      TRY(unpack(directive));
    }
    return is_done() ? first_ : Value::cell_or_nil(results_);
  }

 private:
  [[nodiscard]] bool is_done() const { return !first_.is_undefined(); }

  Status emit(Value value) {
    if (results_) {
      if (results_->size() == results_->capacity) TRY(check_array_size(results_->size() + 1));
      results_->push(value);
    } else if (block_) {
      TRY(yield(block_, value));
    } else {
      first_ = value;
    }
    return success;
  }

  Status emit_bytes(std::string_view bytes) { return emit(new_string(bytes, EncodingId::binary)); }

  std::string_view take(size_t count) {
    std::string_view bytes = rest_.substr(0, count);
    rest_.remove_prefix(bytes.size());
    return bytes;
  }

  Status move_to(size_t offset, char letter) {
    if (offset > whole_.size())
      return raise(classes.argument_error, std::string_view(&letter, 1), " outside of string");
    rest_ = whole_.substr(offset);
    return success;
  }

  Status unpack(const Directive& directive) {
    if (directive.kind != Directive::Kind::other) return unpack_numbers(directive);
    size_t offset = whole_.size() - rest_.size();
    size_t count = directive.count_or(rest_.size());
    switch (directive.letter) {
      case 'a': return emit_bytes(take(count));
      case 'A': {
        std::string_view text = take(count);
        return emit_bytes(text.substr(0, text.find_last_not_of(std::string_view(" \0", 2)) + 1));
      }
      case 'Z': {
        size_t end = rest_.substr(0, count).find('\0');
        return emit_bytes(take(directive.is_star && end < count ? end + 1 : count).substr(0, end));
      }
      case 'b':
      case 'B': return unpack_digits<1>(directive);
      case 'h':
      case 'H': return unpack_digits<4>(directive);
      case 'm': return unpack_base64(directive.count == 0);
      case 'u': return emit_bytes(decode_uu(rest_));
      case 'M': return emit_bytes(decode_quoted_printable(rest_));
      case 'U':
      case 'w':
        for (; count > 0 && !rest_.empty() && !is_done(); count--) {
          TRY(directive.letter == 'U' ? unpack_utf8() : unpack_compressed());
        }
        return success;
      case 'p':
        for (; count > 0 && rest_.size() >= sizeof(void*) && !is_done(); count--) TRY(unpack_pointer(std::nullopt));
        return success;
      case 'P': return rest_.size() >= sizeof(void*) ? unpack_pointer(count) : success;
      case 'x': return move_to(offset + count, 'x');
      case 'X': return move_to(offset - count, 'X');
      case '@': return move_to(directive.count_or(rest_.size(), 0), '@');
      default: return reader_.raise_unknown(directive.letter);
    }
  }

  Value take_number(const Directive& directive) {
    uint64_t bits = 0;
    for (int shift = 0; uint8_t byte : take(directive.size)) bits |= uint64_t{byte} << std::exchange(shift, shift + 8);
    int unused_bits = 64 - 8 * directive.size;
    if (directive.is_big_endian) bits = __builtin_bswap64(bits) >> unused_bits;
    if (directive.kind == Directive::Kind::floating) {
      return new_float(directive.size == 8 ? std::bit_cast<double>(bits) : std::bit_cast<float>(uint32_t(bits)));
    }
    if (directive.is_signed) return new_integer(static_cast<int64_t>(bits << unused_bits) >> unused_bits);
    return bits <= fixnum_max ? Value::fixnum(bits) : new_wide_integer(bits);
  }

  Status unpack_numbers(const Directive& directive) {
    size_t available = rest_.size() / directive.size;
    size_t count = directive.count_or(available);
    if (results_ && count > 1) {
      TRY(check_array_size(results_->size() + count));
      if (results_->size() < count) results_->reserve(results_->size() + count);
    }
    for (size_t index = 0; index < std::min(count, available) && !is_done(); index++) TRY(emit(take_number(directive)));
    if (results_ && count > available) results_->resize(results_->size() + count - available);
    return success;
  }

  // Bits or nibbles.
  template <size_t DigitBits>
  Status unpack_digits(const Directive& directive) {
    size_t count = std::min(directive.count_or(SIZE_MAX), rest_.size() * 8 / DigitBits);
    std::string_view bytes = take((count * DigitBits + 7) / 8);
    TRY(check_string_size(count));
    constexpr size_t per_byte = 8 / DigitBits;
    // By whether the high digit comes first, and by byte.
    static constexpr auto spellings = [] {
      std::array<std::array<std::array<char, per_byte>, 256>, 2> all{};
      for (size_t byte = 0; byte < 256; byte++) {
        for (size_t place = 0; place < per_byte; place++) {
          all[0][byte][place] = all[1][byte][per_byte - 1 - place] =
              "0123456789abcdef"[byte >> place * DigitBits & ((1 << DigitBits) - 1)];
        }
      }
      return all;
    }();
    const auto& spelling = spellings[ascii::is_upper(directive.letter)];
    String* digits = new_blank_string(bytes.size() * per_byte, EncodingId::us_ascii, CodeRange::ascii);
    for (char* out = digits->data; uint8_t byte : bytes) {
      std::memcpy(out, spelling[byte].data(), per_byte);
      out += per_byte;
    }
    digits->resize(count);
    digits->assume_code_range(CodeRange::ascii);
    return emit(digits);
  }

  Status unpack_base64(bool is_strict) {
    std::optional<std::string> bytes = is_strict ? decode_strict_base64(take(SIZE_MAX)) : decode_base64(rest_);
    return bytes ? emit_bytes(*bytes) : raise(classes.argument_error, "invalid base64");
  }

  // In the original form of UTF-8, which goes up to 31 bits.
  Status unpack_utf8() {
    size_t size = std::countl_one(uint8_t(rest_[0]));
    if (size == 0) return emit(Value::fixnum(take(1)[0]));
    if (size == 1 || size > 6) return raise(classes.argument_error, "malformed UTF-8 character");
    if (size > rest_.size()) {
      return raise(classes.argument_error, "malformed UTF-8 character (expected ", size, " bytes, given ", rest_.size(),
                   " bytes)");
    }
    std::string_view bytes = take(size);
    if (!std::all_of(bytes.begin() + 1, bytes.end(), utf8::is_continuation)) {
      return raise(classes.argument_error, "malformed UTF-8 character");
    }
    uint32_t code = utf8::decode(bytes.data(), static_cast<int>(size));
    if (code < (size == 2 ? 0x80U : 1U << (5 * size - 4)))
      return raise(classes.argument_error, "redundant UTF-8 sequence");
    return emit(Value::fixnum(code));
  }

  Status unpack_compressed() {
    std::string bits;
    while (!rest_.empty()) {
      uint8_t byte = take(1)[0];
      for (int shift = 6; shift >= 0; shift--) bits += char('0' + (byte >> shift & 1));
      if (byte < 0x80) return emit(integer_from_digits(bits, 2));
    }
    return success;
  }

  // It follows only a pointer that pack made. With no size, the text ends at a NUL.
  Status unpack_pointer(std::optional<size_t> size) {
    const char* pointer;
    std::memcpy(&pointer, take(sizeof pointer).data(), sizeof pointer);
    if (!pointer) return emit(Value::nil());
    auto* pointed = get_ivar(source_, pointed_strings_name()).try_as<Array>();
    if (!pointed) return raise(classes.argument_error, "no associated pointer");
    for (Value each : pointed->elements()) {
      auto* string = each.try_as<String>();  // Marshal data can put anything there.
      if (!string) continue;
      std::string_view text = string->bytes();
      if (text.data() != pointer) continue;
      size_t wanted = size.value_or(text.find('\0'));
      return wanted < text.size() ? emit_bytes(text.substr(0, wanted)) : emit(string);
    }
    return raise(classes.argument_error, "non associated pointer");
  }

  String* source_;
  std::string_view whole_;
  std::string_view rest_;
  TemplateReader reader_;
  Array* results_;
  Block* block_;
  Value first_ = Value::undefined();
};

Result<size_t> starting_offset(String* source, Hash* keywords) {
  Value option = Value::undefined();
  if (keywords) TRY(take_keywords(keywords, {"offset"_sym}, &option));
  int64_t offset = option.is_undefined() ? 0 : TRY(coerce_to_int(option));
  if (offset < 0) return raise(classes.argument_error, "offset can't be negative");
  if (static_cast<size_t>(offset) > source->size()) return raise(classes.argument_error, "offset outside of string");
  return offset;
}

Value unpack(String* self, ToStr format, Keywords keywords, Block* block) {
  return Unpacker(self, TRY(starting_offset(self, keywords)), format, block ? nullptr : new_array(4), block).run();
}

Value unpack1(String* self, ToStr format, Keywords keywords) {
  return Unpacker(self, TRY(starting_offset(self, keywords)), format, nullptr, nullptr).run();
}

}  // namespace

BUILTINS {
  define_method(classes.string, "unpack", unpack);
  define_method(classes.string, "unpack1", unpack1);
}

}  // namespace shinku
