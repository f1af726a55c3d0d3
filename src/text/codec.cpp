// The codecs: Unicode's forms, ASCII and Latin-1 by hand, and the legacy encodings through iconv.
#include "text/codec.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cerrno>
#include <cwchar>

#include "text/code_pages.h"
#include "text/normalize.h"
#include "text/transcode.h"

namespace shinku {
namespace {

using Reading = Codec::Reading;

constexpr uint32_t byte_order_mark = 0xFEFF;

Reading read_one(uint8_t bytes, uint32_t code) { return {Reading::valid, bytes, 0, 1, {code}}; }

// Finds the first character's extent, and gives its code point in the encoding itself.
Reading read_native(std::string_view text, EncodingId id) {
  CharLength length = precise_char_length(text.data(), text.data() + text.size(), id);
  if (length.is_valid()) return read_one(length.bytes, decode_char(text.data(), length.bytes, id));
  if (length.status == CharLength::incomplete) return {Reading::incomplete, length.bytes};
  bool began_well = precise_char_length(text.data(), text.data() + length.bytes, id).status == CharLength::incomplete;
  return {Reading::invalid, length.bytes, uint8_t(!began_well ? 0 : id == EncodingId::utf_16le ? 2 : 1)};
}

bool write_native(uint32_t code, EncodingId id, std::string& out) {
  char bytes[max_char_bytes];
  int length = encode_char(code, id, bytes);
  out.append(bytes, length);
  return length > 0;
}

// Encodings that map one character at a time by to_unicode and from_unicode.
class DirectCodec final : public Codec {
 public:
  explicit DirectCodec(EncodingId id) : id_(id) {}

  Reading read(std::string_view text) override {
    Reading reading = read_native(text, id_);
    if (reading.status != Reading::valid) return reading;
    std::optional<uint32_t> code = to_unicode(reading.codes[0], id_);
    return code ? read_one(reading.bytes, *code) : Reading{Reading::undefined, reading.bytes};
  }

  bool write(uint32_t code, std::string& out) override {
    std::optional<uint32_t> native = from_unicode(code, id_);
    return native && write_native(*native, id_, out);
  }

 private:
  EncodingId id_;
};

// The dummy UTF-16 and UTF-32, where a mark at the start gives the byte order.
class MarkedCodec final : public Codec {
 public:
  MarkedCodec(EncodingId big_endian, EncodingId little_endian) : orders_{big_endian, little_endian} {}

  Reading read(std::string_view text) override {
    if (order_) return read_native(text, *order_);
    auto unit = uint8_t(min_char_length(orders_[0]));
    if (text.size() < unit) return {Reading::incomplete, uint8_t(text.size())};
    for (EncodingId order : orders_) {
      if (decode_char(text.data(), unit, order) == byte_order_mark) order_ = order;
    }
    return {order_ ? Reading::valid : Reading::invalid, unit};
  }

  bool write(uint32_t code, std::string& out) override {
    if (!order_) write_native(byte_order_mark, order_.emplace(orders_[0]), out);
    return write_native(code, *order_, out);
  }

 private:
  EncodingId orders_[2];
  std::optional<EncodingId> order_;
};

// UTF-8 as Apple's file systems keep it: decomposed, except for symbols, CJK variants and the higher planes.
class DecomposedCodec final : public Codec {
 public:
  Reading read(std::string_view text) override {
    Reading reading = read_native(text, EncodingId::utf_8);
    while (reading.status == Reading::valid && reading.bytes < text.size()) {
      Reading next = read_native(text.substr(reading.bytes), EncodingId::utf_8);
      uint32_t composed = unicode::compose_pair(reading.codes[0], next.codes[0]);
      if (composed == 0 || stays_whole(composed)) break;
      reading = read_one(reading.bytes + next.bytes, composed);
    }
    return reading;
  }

  bool write(uint32_t code, std::string& out) override {
    std::string character;
    write_native(code, EncodingId::utf_8, character);
    out += stays_whole(code) ? character : unicode::normalize(character, {});
    return true;
  }

 private:
  static bool stays_whole(uint32_t code) {
    return (code >= 0x2000 && code <= 0x2FFF) || (code >= 0xF900 && code <= 0xFAFF) || code > 0xFFFF;
  }
};

// One direction of iconv.
class Iconv {
 public:
  struct Result {
    int error;
    size_t length;
  };

  Iconv(const char* to, const char* from) : handle_(iconv_open(to, from)) {}
  Iconv(const Iconv&) = delete;
  ~Iconv() {
    if (is_open()) iconv_close(handle_);
  }
  [[nodiscard]] bool is_open() const { return handle_ != iconv_t(-1); }

  // With `flush`, also gives out what iconv holds back in case a combining character follows.
  Result convert(std::string_view input, void* buffer, size_t capacity, bool flush) {
    char* in = const_cast<char*>(input.data());
    char* out = static_cast<char*>(buffer);
    size_t in_left = input.size();
    size_t out_left = capacity;
    size_t inexact = input.empty() ? 0 : iconv(handle_, &in, &in_left, &out, &out_left);
    int error = inexact == size_t(-1) ? errno : inexact ? EILSEQ : 0;
    if (flush) iconv(handle_, nullptr, nullptr, &out, &out_left);
    return {error, capacity - out_left};
  }

 private:
  iconv_t handle_;
};

class IconvCodec final : public Codec {
 public:
  explicit IconvCodec(EncodingId id)
      : id_(id), reader_(code_units, iconv_name(id).data()), writer_(iconv_name(id).data(), code_units) {}
  [[nodiscard]] bool is_open() const { return reader_.is_open() && writer_.is_open(); }

  Reading read(std::string_view text) override {
    if (is_dummy(id_)) return read_stateful(text);
    Reading reading = read_native(text, id_);
    if (reading.status != Reading::valid || reading.codes[0] < 0x80) return reading;
    if (std::optional<uint32_t> code = corrected_to_unicode(reading.codes[0], id_)) {
      return *code != 0 ? read_one(reading.bytes, *code) : Reading{Reading::undefined, reading.bytes};
    }
    if (decode(text, reading) != 0) return {Reading::undefined, reading.bytes};
    return reading;
  }

  bool write(uint32_t code, std::string& out) override {
    if (code < 0x80 && !is_dummy(id_)) return write_native(code, id_, out);
    if (std::optional<uint32_t> native = corrected_from_unicode(code, id_)) return write_native(*native, id_, out);
    char bytes[16];
    auto [error, length] =
        writer_.convert({reinterpret_cast<char*>(&code), sizeof code}, bytes, sizeof bytes, !is_dummy(id_));
    // iconv drops tag characters silently, and has ASCII stand in for a few others.
    if (error || length == 0 || (!is_dummy(id_) && uint8_t(bytes[0]) < 0x80)) return false;
    // It also passes on control characters that Ruby's encoding has no place for.
    if (length == 1 && !precise_char_length(bytes, bytes + length, id_).is_valid()) return false;
    out.append(bytes, length);
    return true;
  }

  void finish(std::string& out) override {
    char bytes[16];
    out.append(bytes, writer_.convert({}, bytes, sizeof bytes, true).length);
  }

 private:
  static constexpr const char* code_units = std::endian::native == std::endian::little ? "UTF-32LE" : "UTF-32BE";
  static constexpr size_t longest_escape_sequence = 4;

  int decode(std::string_view text, Reading& reading) {
    auto result = reader_.convert(text.substr(0, reading.bytes), reading.codes, sizeof reading.codes, !is_dummy(id_));
    reading.code_count = uint8_t(result.length / sizeof(uint32_t));
    return result.error;
  }

  // Only iconv knows the lengths here, so it gets one more byte at a time until it can decide.
  Reading read_stateful(std::string_view text) {
    Reading reading{Reading::valid, 0};
    while (reading.bytes < std::min(text.size(), longest_escape_sequence)) {
      reading.bytes++;
      int error = decode(text, reading);
      if (error == 0) return reading;
      if (error != EINVAL) return {Reading::invalid, reading.bytes};
    }
    return {reading.bytes == text.size() ? Reading::incomplete : Reading::invalid, reading.bytes};
  }

  EncodingId id_;
  Iconv reader_;
  Iconv writer_;
};

// JIS X 0208 as in EUC-JP, with a byte before each character that names its edition.
class StatelessJisCodec final : public Codec {
 public:
  [[nodiscard]] bool is_open() const { return euc_.is_open(); }

  Reading read(std::string_view text) override {
    Reading reading = read_native(text, EncodingId::stateless_iso_2022_jp);
    if (reading.status != Reading::valid || reading.bytes == 1) return reading;
    if (text[0] != edition_1978 && text[0] != edition_1983) return {Reading::invalid, 1};
    Reading inner = euc_.read(text.substr(1));
    return inner.status == Reading::valid ? read_one(reading.bytes, inner.codes[0])
                                          : Reading{Reading::undefined, reading.bytes};
  }

  bool write(uint32_t code, std::string& out) override {
    std::string bytes;
    if (!euc_.write(code, bytes) || bytes[0] == '\x8E' || bytes[0] == '\x8F') return false;
    if (bytes.size() > 1) out += edition_1983;
    out += bytes;
    return true;
  }

 private:
  static constexpr char edition_1978 = '\x90';
  static constexpr char edition_1983 = '\x92';

  IconvCodec euc_{EncodingId::euc_jp};
};

template <class Kind, class... Arguments>
std::unique_ptr<Codec> open_with_iconv(Arguments... arguments) {
  auto codec = std::make_unique<Kind>(arguments...);
  return codec->is_open() ? std::move(codec) : nullptr;
}

// The Unicode characters for the bytes from 0x80, or zero. Made on first use.
using UpperHalf = std::array<wchar_t, 0x80>;

const UpperHalf& upper_half(EncodingId id) {
  static constinit std::atomic<const UpperHalf*> tables[encoding_count] = {};
  const UpperHalf* known = tables[size_t(id)].load(std::memory_order_acquire);
  if (known) return *known;
  auto table = std::make_unique<UpperHalf>();
  if (const char16_t* own = own_code_page(id)) {
    std::copy_n(own, table->size(), table->begin());
  } else if (IconvCodec codec(id); codec.is_open()) {
    for (size_t index = 0; index < table->size(); index++) {
      char byte = char(0x80 + index);
      (*table)[index] = wchar_t(codec.read({&byte, 1}).codes[0]);
    }
  }
  return tables[size_t(id)].compare_exchange_strong(known, table.get()) ? *table.release() : *known;
}

bool shares_with_unicode(uint32_t code, EncodingId id) {
  return code < 0x80 || is_unicode(id) || (id == EncodingId::iso_8859_1 && code <= 0xFF);
}

bool is_code_page(EncodingId id) {
  return is_single_byte(id) && !is_dummy(id) && (own_code_page(id) || !iconv_name(id).empty());
}

bool is_converted_by_hand(EncodingId id) {
  return id <= EncodingId::utf_32 || id == EncodingId::utf8_mac || id == EncodingId::cesu_8 ||
         id == EncodingId::iso_8859_1;
}

}  // namespace

std::optional<uint32_t> to_unicode(uint32_t code, EncodingId id) {
  if (shares_with_unicode(code, id)) return code;
  if (code > 0xFF || !is_code_page(id)) return std::nullopt;
  uint32_t converted = upper_half(id)[code - 0x80];
  return converted ? std::optional(converted) : std::nullopt;
}

std::optional<uint32_t> from_unicode(uint32_t code, EncodingId id) {
  if (shares_with_unicode(code, id)) return code;
  if (!is_code_page(id)) return std::nullopt;
  const UpperHalf& table = upper_half(id);
  const wchar_t* found = std::wmemchr(table.data(), wchar_t(code), table.size());
  return found ? std::optional(uint32_t(0x80 + (found - table.data()))) : std::nullopt;
}

bool has_converter(EncodingId id) {
  return is_converted_by_hand(id) || is_code_page(id) || id == EncodingId::stateless_iso_2022_jp ||
         !iconv_name(id).empty();
}

std::unique_ptr<Codec> Codec::open(EncodingId id) {
  using enum EncodingId;
  if (id == utf_16) return std::make_unique<MarkedCodec>(utf_16be, utf_16le);
  if (id == utf_32) return std::make_unique<MarkedCodec>(utf_32be, utf_32le);
  if (id == utf8_mac) return std::make_unique<DecomposedCodec>();
  if (is_converted_by_hand(id) || is_code_page(id)) return std::make_unique<DirectCodec>(id);
  if (id == stateless_iso_2022_jp) return open_with_iconv<StatelessJisCodec>();
  return has_converter(id) ? open_with_iconv<IconvCodec>(id) : nullptr;
}

}  // namespace shinku
