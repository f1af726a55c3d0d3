// Array#pack.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "core/pack/printable.h"
#include "core/pack/template.h"
#include "runtime/calls/builtin.h"
#include "runtime/values/array.h"
#include "runtime/values/integer.h"
#include "text/ascii.h"

namespace shinku {
namespace {

class Packer {
 public:
  Packer(Array* items, String* format, String* out)
      : items_(items), format_(format), reader_(format, "pack"), out_(out) {}

  Value run() {
    size_t format_size = format_->size();
    for (Directive directive;;) {
      if (Status read = reader_.read(directive); read.failed || !directive.letter) {
        TRY(flush());
        TRY(read);
        break;
      }
      note_encoding(directive.letter);
      if (try_holding_back(directive)) continue;
      TRY(flush());
      if (format_->size() != format_size) return raise(classes.runtime_error, "format string modified");
      TRY(pack(directive));
      is_intact_ = format_->size() == format_size && !out_->is_frozen();
    }
    if (encoding_ != EncodingId::binary) out_->set_encoding(encoding_);
    if (pointed_) set_ivar(out_, pointed_strings_name(), pointed_);
    return out_;
  }

 private:
  // The result is binary unless every directive gives text.
  void note_encoding(char letter) {
    if (encoding_ == EncodingId::binary || letter == 'm' || letter == 'M' || letter == 'u') return;
    encoding_ = letter == 'U' ? EncodingId::utf_8 : EncodingId::binary;
  }

  Value next_item() {
    return index_ < items_->size() ? items_->at(index_++) : raise(classes.argument_error, "too few arguments");
  }

  Result<std::string_view> next_text_or_nil() {
    Value item = TRY(next_item());
    return item.is_nil() ? std::string_view() : TRY(coerce_to_string(item))->bytes();
  }

  // A conversion may have frozen the buffer that the caller gave.
  Status add(std::string_view bytes) {
    if (out_->is_frozen()) return raise_frozen(out_);
    TRY(check_string_growth(out_, out_->size() + bytes.size()));
    out_->append(bytes, CodeRange::unknown);
    return success;
  }

  Status resize(size_t size) {
    TRY(add({}));
    TRY(check_string_growth(out_, size));
    out_->resize(size);
    return success;
  }

  static uint64_t in_order(uint64_t bits, size_t size, bool is_big_endian) {
    return is_big_endian ? __builtin_bswap64(bits) >> (64 - 8 * size) : bits;
  }

  Status add_number(uint64_t bits, size_t size, bool is_big_endian) {
    bits = in_order(bits, size, is_big_endian);
    return add({reinterpret_cast<const char*>(&bits), size});
  }

  // Fixnums need no conversion, so no Ruby can tell that their bytes wait for a batch to fill.
  [[gnu::always_inline]] bool try_holding_fixnum(const Directive& directive) {
    Value item = items_->at(index_);
    if (!item.is_fixnum() || held_count_ + sizeof(uint64_t) > sizeof held_) return false;
    uint64_t bits = in_order(item.as_fixnum(), directive.size, directive.is_big_endian);
    std::memcpy(held_ + held_count_, &bits, sizeof bits);
    held_count_ += directive.size;
    index_++;
    return true;
  }

  [[gnu::always_inline]] bool try_holding_back(const Directive& directive) {
    if (!is_intact_ || directive.count_or(0) != 1) return false;
    if (directive.kind == Directive::Kind::integer) return try_holding_fixnum(directive);
    if (directive.letter != 'X' || held_count_ == 0) return false;
    held_count_--;
    return true;
  }

  Status flush() { return held_count_ == 0 ? success : add({held_, std::exchange(held_count_, 0)}); }

  // As many of the next items as are fixnums. Returns how many are left.
  Result<size_t> pack_fixnums(const Directive& directive, size_t count) {
    while (count > 0 && items_->at(index_).is_fixnum()) {
      while (count > 0 && try_holding_fixnum(directive)) count--;
      TRY(flush());
    }
    return count;
  }

  Status pack(const Directive& directive) {
    switch (directive.letter) {
      case 'a':
      case 'A':
      case 'Z': return pack_text(directive);
      case 'b':
      case 'B': return pack_digits(directive, 1);
      case 'h':
      case 'H': return pack_digits(directive, 4);
      case 'm':
      case 'u': return pack_groups(directive);
      case 'M': {
        size_t length = directive.count_or(0);
        return add(encode_quoted_printable(TRY(stringify(TRY(next_item())))->bytes(), length <= 1 ? 72 : length));
      }
      case 'x': return resize(out_->size() + directive.count_or(0));
      case 'X':
        if (size_t size = out_->size(); directive.count_or(0) <= size) return resize(size - directive.count_or(0));
        return raise(classes.argument_error, "X outside of string");
      case '@': return resize(directive.count_or(0));
      case 'P': return pack_pointer(TRY(next_item()), directive.count_or(1));
      case 'U':
      case 'w':
      case 'p': break;
      default:
        if (directive.kind == Directive::Kind::other) return reader_.raise_unknown(directive.letter);
    }
    size_t remaining = items_->size() - std::min(index_, items_->size());
    size_t count = directive.count_or(remaining);
    if (count > 1 && directive.kind == Directive::Kind::integer) count = TRY(pack_fixnums(directive, count));
    for (; count > 0; count--) TRY(pack_item(directive, TRY(next_item())));
    return success;
  }

  Status pack_item(const Directive& directive, Value item) {
    if (directive.kind == Directive::Kind::floating) {
      double number = TRY(coerce_to_float(item));
      float single = std::isnan(number) ? NAN : float(number);
      uint64_t bits = directive.size == 8 ? std::bit_cast<uint64_t>(number) : std::bit_cast<uint32_t>(single);
      return add_number(bits, directive.size, directive.is_big_endian);
    }
    if (directive.letter == 'p') return pack_pointer(item, 0);
    if (!item.is_fixnum()) item = TRY(coerce_to_integer(item));
    if (directive.letter == 'U') return pack_utf8(TRY(coerce_to_int(item)));
    if (directive.letter == 'w') return pack_compressed(item);
    return add_number(item.is_fixnum() ? item.as_fixnum() : integer_low_bits(item), directive.size,
                      directive.is_big_endian);
  }

  Status pack_text(const Directive& directive) {
    std::string_view text = TRY(next_text_or_nil());
    size_t size = directive.count_or(text.size() + (directive.letter == 'Z'));
    TRY(check_string_size(size));
    TRY(add(text.substr(0, size)));
    if (size > text.size()) TRY(add(std::string(size - text.size(), directive.letter == 'A' ? ' ' : '\0')));
    return success;
  }

  // Bits or nibbles.
  Status pack_digits(const Directive& directive, size_t digit_bits) {
    std::string_view text = TRY(next_text_or_nil());
    size_t count = directive.count_or(text.size());
    text = text.substr(0, count);
    std::string bytes((text.size() * digit_bits + 7) / 8, '\0');
    for (size_t index = 0; index < text.size(); index++) {
      uint8_t digit = text[index];
      uint32_t value = digit_bits == 1 ? digit & 1 : (ascii::is_alpha(digit) ? digit + 9 : digit) & 15;
      size_t shift = index * digit_bits % 8;
      bytes[index * digit_bits / 8] |=
          char(value << (ascii::is_upper(directive.letter) ? 8 - digit_bits - shift : shift));
    }
    TRY(add(bytes));
    // CRuby pads both with one byte for two digits.
    return resize(out_->size() + (digit_bits == 1 ? (count - text.size() + 1) / 2 : (count + 1) / 2 - bytes.size()));
  }

  Status pack_groups(const Directive& directive) {
    std::string_view bytes = TRY(coerce_to_string(TRY(next_item())))->bytes();
    size_t count = directive.count_or(1);
    size_t per_line = count <= 2 ? 45 : count / 3 * 3;
    if (directive.letter == 'u') return add(encode_uu(bytes, std::min<size_t>(per_line, 63)));
    return add(encode_base64(bytes, count == 0 ? 0 : per_line));
  }

  // In the original form of UTF-8, which goes up to 31 bits.
  Status pack_utf8(int64_t code) {
    if (code < 0 || code > INT32_MAX) return raise(classes.range_error, "pack(U): value out of range");
    if (code < 0x80) return add_number(code, 1, false);
    size_t size = (std::bit_width(uint64_t(code)) + 3) / 5;
    char bytes[6];
    for (size_t index = size - 1; index > 0; index--, code >>= 6) bytes[index] = char(0x80 | (code & 0x3F));
    bytes[0] = char(0xFF00 >> size | code);
    return add({bytes, size});
  }

  // Seven bits a byte, of which all but the last have the top bit set.
  Status pack_compressed(Value integer) {
    if (is_negative_integer(integer)) return raise(classes.argument_error, "can't compress negative numbers");
    std::string_view bits = integer_to_string(integer, 2)->bytes();
    std::string bytes((bits.size() + 6) / 7, '\x80');
    bytes.back() = 0;
    for (size_t place = 0; place < bits.size(); place++) {
      bytes[bytes.size() - 1 - place / 7] |= char((bits[bits.size() - 1 - place] & 1) << place % 7);
    }
    return add(bytes);
  }

  Status pack_pointer(Value item, size_t least_size) {
    if (item.is_nil()) return add_number(0, sizeof(void*), false);
    String* string = TRY(coerce_to_string(item));
    if (string->size() < least_size) {
      return raise(classes.argument_error, "too short buffer for P(", string->size(), " for ", least_size, ")");
    }
    // Whoever gets the pointer may write through it, and may look for a NUL.
    if (string->is_frozen()) string = copy_string(string);
    string->writable_bytes();
    string->reserve(string->size() + 1);
    if (!pointed_) pointed_ = new_array();
    pointed_->push(string);
    return add_number(reinterpret_cast<uintptr_t>(string->c_string()), sizeof(void*), false);
  }

  Array* items_;
  size_t index_ = 0;
  String* format_;
  TemplateReader reader_;
  String* out_;
  EncodingId encoding_ = EncodingId::us_ascii;
  Array* pointed_ = nullptr;
  bool is_intact_ = true;  // No conversion has changed the format or frozen the result.
  size_t held_count_ = 0;
  char held_[512];
};

Value pack(Array* self, ToStr format, Keywords keywords) {
  Value buffer = Value::undefined();
  if (keywords) TRY(take_keywords(keywords, {"buffer"_sym}, &buffer));
  if (buffer.is_undefined() || buffer.is_nil()) buffer = new_string({}, EncodingId::binary);
  if (!buffer.is<String>()) return raise(classes.type_error, "buffer must be String, not ", class_of(buffer));
  TRY(check_mutable(buffer));
  return Packer(self, format, buffer.as<String>()).run();
}

}  // namespace

BUILTINS { define_method(classes.array, "pack", pack); }

}  // namespace shinku
