// Between UTF-8 and the other forms of Unicode.
#include <bit>
#include <utility>

#include "text/conversion/tables.h"
#include "text/utf8.h"

namespace shinku::conversion {
namespace {

using enum EncodingId;

constexpr uint32_t byte_order_mark = 0xFEFF;

Reading reading_of(CharLength length, bool begins_well) {
  if (length.status == CharLength::incomplete) return {Reading::incomplete};
  if (length.is_valid()) return {Reading::converted, length.bytes};
  return {Reading::invalid, uint8_t(length.bytes + begins_well)};
}

Reading measure_utf8(Bytes text) {
  return reading_of(utf8::measure(text.text.begin(), text.text.end()), text.is_in(0, 0xC2, 0xF4));
}

// UTF-16 or UTF-32, in one byte order.
template <size_t Size, bool IsBigEndian>
struct Wide {
  static constexpr size_t size = Size;
  using Unit = std::conditional_t<Size == 2, uint16_t, uint32_t>;

  // Where the byte lies that is so far from the least significant.
  static constexpr size_t place(size_t rank) { return IsBigEndian ? Size - 1 - rank : rank; }
  static Unit reordered(Unit unit) {
    if (IsBigEndian == (std::endian::native == std::endian::big)) return unit;
    return Size == 2 ? __builtin_bswap16(unit) : __builtin_bswap32(unit);
  }
  static uint32_t unit_at(const char* at) {
    Unit unit;
    std::memcpy(&unit, at, Size);
    return reordered(unit);
  }
  static void put_unit(uint32_t code, Output& out) {
    Unit unit = reordered(code);
    std::memcpy(std::exchange(out.at, out.at + Size), &unit, Size);
  }

  static void write(uint32_t code, Output& out) {
    if (Size == 4 || code < 0x10000) return put_unit(code, out);
    put_unit(0xD800 | (code - 0x10000) >> 10, out);
    put_unit(0xDC00 | (code & 0x3FF), out);
  }

  // Of less than a unit.
  static bool may_begin_character(Bytes text) {
    auto byte = [&](size_t rank) { return place(rank) < text.size() ? text[place(rank)] : -1; };
    if (Size == 2) return byte(1) < 0xDC || byte(1) > 0xDF;
    return byte(3) <= 0 && byte(2) <= 0x10 && !(byte(2) == 0 && byte(1) >= 0xD8 && byte(1) <= 0xDF);
  }

  static Reading read(Bytes text, Output& out) {
    if (text.size() < Size) return {may_begin_character(text) ? Reading::incomplete : Reading::invalid, 1};
    uint32_t code = unit_at(text.text.data());
    uint8_t count = Size;
    if (Size == 2 && (code & 0xFC00) == 0xD800) {
      size_t high_byte = 2 + place(1);
      if (high_byte < text.size() && !text.is_in(high_byte, 0xDC, 0xDF)) {
        return {Reading::invalid, uint8_t(high_byte + 1)};
      }
      if (text.size() < 4) return {Reading::incomplete};
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit_at(text.text.data() + 2) & 0x3FF));
      count = 4;
    }
    if (code > utf8::max_code || utf8::is_surrogate(code)) return {Reading::invalid, count};
    out.at += utf8::encode(code, out.at);
    return {Reading::converted, count};
  }
};

template <class Form>
struct FromWide : Rule {
  static size_t pass_plain(std::string_view text, Output& out) {
    size_t done = 0;
    char* at = out.at;
    for (uint32_t code; done + Form::size <= text.size() && (code = Form::unit_at(&text[done])) < 0x80;) {
      *at++ = char(code);
      done += Form::size;
    }
    out.at = at;
    return done;
  }
  static Reading read(Bytes text, Output& out) { return Form::read(text, out); }
};

template <class Form>
struct ToWide : Rule {
  bool owes_mark = false;

  size_t pass_plain(std::string_view text, Output& out) const {
    if (owes_mark || uint8_t(text[0]) >= 0x80) return 0;
    size_t count = ascii_prefix_length(text);
    char* at = out.at;
    std::memset(at, 0, count * Form::size);
    for (size_t index = 0; index < count; index++) at[index * Form::size + Form::place(0)] = text[index];
    out.at += count * Form::size;
    return count;
  }

  Reading read(Bytes text, Output& out) {
    Reading reading = measure_utf8(text);
    if (reading.verdict != Reading::converted) return reading;
    if (std::exchange(owes_mark, false)) Form::write(byte_order_mark, out);
    Form::write(utf8::decode(text.text.data(), reading.bytes), out);
    return reading;
  }
};

// The dummy UTF-16 and UTF-32, where a mark at the start gives the byte order.
template <size_t Size>
struct FromMarked : Rule {
  using Big = Wide<Size, true>;
  using Little = Wide<Size, false>;
  enum { unknown, big, little } order = unknown;

  Reading read(Bytes text, Output& out) {
    if (text.size() < Size) return {Reading::incomplete};
    if (order != unknown) return order == big ? Big::read(text, out) : Little::read(text, out);
    if (Big::unit_at(text.text.data()) == byte_order_mark) order = big;
    if (Little::unit_at(text.text.data()) == byte_order_mark) order = little;
    return {order == unknown ? Reading::invalid : Reading::converted, Size};
  }
};

// Only the higher planes differ.
struct Cesu8 : Rule {
  EncodingId from;
  EncodingId to;

  static size_t pass_plain(std::string_view text, Output& out) { return copy_ascii(text, out); }

  Reading read(Bytes text, Output& out) const {
    CharLength length = precise_char_length(text.text.begin(), text.text.end(), from);
    Reading reading = reading_of(length, text.is_in(0, 0xC2, from == utf_8 ? 0xF4 : 0xEF));
    if (length.is_valid()) out.at += encode_char(decode_char(text.text.data(), length.bytes, from), to, out.at);
    return reading;
  }
};

// Apple's file systems keep characters decomposed. Each is held back, in case a mark follows.
struct FromMac : Rule {
  char held[8];
  uint8_t held_size = 0;

  Reading read(Bytes text, Output& out) {
    Reading reading = measure_utf8(text);
    if (reading.verdict != Reading::converted) return reading;
    std::string_view character = text.text.substr(0, reading.bytes);
    if (reading.bytes == 2 || reading.bytes == 3) {
      character.copy(held + held_size, reading.bytes);
      Output composed = out;
      Reading pair = look_up(mac_compositions, {{held, size_t(held_size + reading.bytes)}}, composed);
      if (held_size > 0 && pair.verdict == Reading::converted) {
        held_size = uint8_t(std::copy(out.at, composed.at, held) - held);
        return reading;
      }
    }
    finish(out);
    if (reading.bytes == 4) {
      out.put(character);
    } else {
      held_size = uint8_t(character.copy(held, reading.bytes));
    }
    return reading;
  }

  void finish(Output& out) { out.put({held, std::exchange(held_size, 0)}); }
};

template <class Form>
std::unique_ptr<Step> open_wide(bool is_decoding) {
  return is_decoding ? step_by(FromWide<Form>{}, Form::size) : step_by(ToWide<Form>{});
}

template <size_t Size>
std::unique_ptr<Step> open_marked(bool is_decoding) {
  return is_decoding ? step_by(FromMarked<Size>{}, Size) : step_by(ToWide<Wide<Size, true>>{.owes_mark = true});
}

}  // namespace

std::unique_ptr<Step> open_unicode_form(EncodingId source, EncodingId destination) {
  bool is_decoding = destination == utf_8;
  if (!is_decoding && source != utf_8) return nullptr;
  switch (is_decoding ? source : destination) {
    case utf_16be: return open_wide<Wide<2, true>>(is_decoding);
    case utf_16le: return open_wide<Wide<2, false>>(is_decoding);
    case utf_32be: return open_wide<Wide<4, true>>(is_decoding);
    case utf_32le: return open_wide<Wide<4, false>>(is_decoding);
    case utf_16: return open_marked<2>(is_decoding);
    case utf_32: return open_marked<4>(is_decoding);
    case cesu_8: return step_by(Cesu8{.from = source, .to = destination});
    case utf8_mac: return is_decoding ? step_by(FromMac{}) : nullptr;
    default: return nullptr;
  }
}

}  // namespace shinku::conversion
