// Conversions by table.
//
// A node is two words: where its bytes are, and where its entries are. The bytes are the least and the greatest that
// may come next, and then for each of those the index of an entry. An entry is another node's place if its two lowest
// bits are clear. Otherwise its five lowest say what it is, and the rest mostly hold the result.
#include "text/conversion/tables.h"

#include <array>
#include <atomic>
#include <cwchar>
#include <span>

#include "text/transcode.h"
#include "text/utf8.h"

namespace shinku::conversion {
namespace {

enum Entry : uint8_t {
  unchanged = 0x01,
  one_byte = 0x02,
  two_bytes = 0x03,
  three_bytes = 0x05,
  four_bytes = 0x06,
  undefined = 0x09,
  gb18030_higher_plane = 0x0F,
  more_bytes = 0x11,
  gb18030_four_bytes = 0x12,
  gb18030_run = 0x13,
};

// GB18030 counts through its characters of four bytes, and long runs of them are in Unicode's order.
uint32_t gb18030_number(Bytes bytes) {
  return (((bytes[0] - 0x81) * 10 + bytes[1] - '0') * 126 + bytes[2] - 0x81) * 10 + bytes[3] - '0';
}

void convert_gb18030_run(Bytes bytes, uint32_t entry, bool is_decoding, Output& out) {
  // An entry gives the distance between code point and number, with a bias that keeps it positive.
  constexpr int32_t higher_planes_distance = 189000 - 0x10000, four_byte_bias = 179890, two_byte_bias = 24055;
  bool is_run = (entry & 0x1F) == gb18030_run;
  auto given = int32_t(entry >> 8);
  bool has_four_bytes = !is_run || (given & 0x20000) != 0;
  int32_t distance = !is_run ? higher_planes_distance : given - (has_four_bytes ? four_byte_bias : two_byte_bias);
  if (is_decoding) {
    out.at += utf8::encode((has_four_bytes ? gb18030_number(bytes) : bytes[0] << 8 | bytes[1]) - distance, out.at);
    return;
  }
  uint32_t number = utf8::decode(bytes.text.data(), int(bytes.size())) + distance;
  if (!has_four_bytes) return out.put(number >> 8, number);
  out.put(0x81 + number / 12600, '0' + number / 1260 % 10, 0x81 + number / 10 % 126, '0' + number % 10);
}

struct TableRule : Rule {
  explicit TableRule(const Table& table, bool is_from_gb18030 = false)
      : words(table_words + table.first_word),
        bytes(table_bytes + table.first_byte),
        root(table.root),
        keeps_ascii(table.keeps_ascii),
        is_from_gb18030(is_from_gb18030) {}

  size_t pass_plain(std::string_view text, Output& out) const { return keeps_ascii ? copy_ascii(text, out) : 0; }

  [[gnu::always_inline]] Reading read(Bytes text, Output& out) const {
    uint32_t entry = root;
    uint8_t count = 0;
    do {
      if (count == text.size()) return {Reading::incomplete};
      const uint32_t* node = words + entry / 4;
      const uint8_t* indexes = bytes + node[0];
      uint8_t byte = text[count++];
      if (byte < indexes[0] || byte > indexes[1]) return {Reading::invalid, count};
      entry = words[node[1] / 4 + indexes[2 + byte - indexes[0]]];
    } while (entry % 4 == 0);
    switch (entry & 0x1F) {
      case unchanged: out.put(text.text.substr(0, count)); break;
      case one_byte: out.put(entry >> 8); break;
      case two_bytes: out.put(entry >> 8, entry >> 16); break;
      case three_bytes: out.put(entry >> 8, entry >> 16, entry >> 24); break;
      case four_bytes: out.put(0xF0 | (entry >> 5 & 7), entry >> 8, entry >> 16, entry >> 24); break;
      case more_bytes:
        out.put({reinterpret_cast<const char*>(bytes) + (entry >> 6) + 1, bytes[entry >> 6] + 4U});
        break;
      case gb18030_four_bytes: out.put(entry >> 8, '0' | (entry >> 24 & 15), entry >> 16, '0' | entry >> 28); break;
      case gb18030_higher_plane:
      case gb18030_run: convert_gb18030_run({text.text.substr(0, count)}, entry, is_from_gb18030, out); break;
      case undefined: return {Reading::undefined, count};
      default: return {Reading::invalid, count};
    }
    return {Reading::converted, count};
  }

  const uint32_t* words;
  const uint8_t* bytes;
  uint32_t root;
  bool keeps_ascii;
  bool is_from_gb18030;
};

// The Unicode characters for the bytes from 0x80, or zero. Made on first use.
using UpperHalf = std::array<wchar_t, 0x80>;

const UpperHalf& upper_half(EncodingId id) {
  static constinit std::atomic<const UpperHalf*> halves[encoding_count] = {};
  const UpperHalf* known = halves[size_t(id)].load(std::memory_order_acquire);
  if (known) return *known;
  auto half = std::make_unique<UpperHalf>();
  const Mapping* mapping = find_mapping(id, EncodingId::utf_8);
  for (size_t index = 0; mapping && index < half->size(); index++) {
    char byte = char(0x80 + index);
    char character[Output::room];
    Output out{character};
    if (look_up(mapping->table, {{&byte, 1}}, out).verdict != Reading::converted) continue;
    (*half)[index] = wchar_t(utf8::decode(character, utf8::length_from_lead(*character)));
  }
  return halves[size_t(id)].compare_exchange_strong(known, half.get()) ? *half.release() : *known;
}

bool shares_with_unicode(uint32_t code, EncodingId id) {
  return code < 0x80 || is_unicode(id) || (id == EncodingId::iso_8859_1 && code <= 0xFF);
}

bool is_code_page(EncodingId id) { return is_single_byte(id) && !is_dummy(id); }

}  // namespace

Reading look_up(const Table& table, Bytes text, Output& out) { return TableRule(table).read(text, out); }

std::unique_ptr<Step> open_mapping(const Mapping& mapping) {
  return step_by(TableRule(mapping.table, mapping.source == EncodingId::gb18030));
}

const Mapping* find_mapping(EncodingId source, EncodingId destination) {
  for (const Mapping& mapping : std::span(mappings, mapping_count)) {
    if (mapping.source == source && mapping.destination == destination) return &mapping;
  }
  return nullptr;
}

}  // namespace shinku::conversion

namespace shinku {

std::optional<uint32_t> to_unicode(uint32_t code, EncodingId id) {
  if (conversion::shares_with_unicode(code, id)) return code;
  if (code > 0xFF || !conversion::is_code_page(id)) return std::nullopt;
  uint32_t converted = conversion::upper_half(id)[code - 0x80];
  return converted ? std::optional(converted) : std::nullopt;
}

std::optional<uint32_t> from_unicode(uint32_t code, EncodingId id) {
  if (conversion::shares_with_unicode(code, id)) return code;
  if (!conversion::is_code_page(id)) return std::nullopt;
  const conversion::UpperHalf& half = conversion::upper_half(id);
  const wchar_t* found = std::wmemchr(half.data(), wchar_t(code), half.size());
  return found ? std::optional(uint32_t(0x80 + (found - half.data()))) : std::nullopt;
}

}  // namespace shinku
