// Between the forms of JIS X 0208, which need no table: EUC-JP, Shift_JIS, ISO-2022-JP and Microsoft's kinds of that.
#include <utility>

#include "text/conversion/tables.h"
#include "text/normalize.h"
#include "text/utf8.h"

namespace shinku::conversion {
namespace {

using enum EncodingId;

constexpr uint8_t escape = 0x1B, shift_out = 0x0E, shift_in = 0x0F;
// In EUC-JP, these come before a half-width katakana and a character of JIS X 0212.
constexpr uint8_t katakana_lead = 0x8E, supplement_lead = 0x8F;
// In the stateless ISO-2022-JP, these come before each character of JIS X 0208, and name its edition.
constexpr uint8_t lead_1978 = 0x90, lead_1983 = 0x92;

constexpr Reading one_byte{Reading::converted, 1};
constexpr Reading bad_byte{Reading::invalid, 1};

enum class CharacterSet : uint8_t { ascii, jis_1978, jis_1983, katakana };

bool is_converted(Reading reading) { return reading.verdict == Reading::converted; }
Reading as_undefined(Reading reading) {
  return is_converted(reading) ? Reading{Reading::undefined, reading.bytes} : reading;
}
bool is_shift(uint8_t byte) { return byte == escape || byte == shift_out || byte == shift_in; }
bool is_plain_ascii(uint8_t byte) { return byte < 0x80 && !is_shift(byte); }

Reading measure_euc(Bytes text) {
  if (text[0] < 0x80) return one_byte;
  if (text[0] == supplement_lead) return text.with_trail(3, 0xA1, 0xFE);
  return text[0] == katakana_lead || text.is_in(0, 0xA1, 0xFE) ? text.with_trail(2, 0xA1, 0xFE) : bad_byte;
}

Reading measure_stateless(Bytes text) {
  if (is_plain_ascii(text[0])) return one_byte;
  return text[0] == lead_1978 || text[0] == lead_1983 ? text.with_trail(3, 0xA1, 0xFE) : bad_byte;
}

struct KeepsAscii : Rule {
  static size_t pass_plain(std::string_view text, Output& out) { return copy_ascii(text, out); }
};

struct EucToShiftJis : KeepsAscii {
  static Reading read(Bytes text, Output& out) {
    Reading reading = measure_euc(text);
    if (!is_converted(reading)) return reading;
    if (text[0] == supplement_lead || (text[0] == katakana_lead && text[1] > 0xDF)) return as_undefined(reading);
    if (text[0] < 0xA1) {
      out.put(text[reading.bytes - 1]);
    } else {
      // A lead byte stands for two rows, and the bytes step around the katakana and DEL.
      int row = text[0] - 0xA1;
      int cell = text[1] - 0xA1 + row % 2 * 94;
      out.put(row / 2 + (row < 62 ? 0x81 : 0xC1), cell + (cell < 63 ? 0x40 : 0x41));
    }
    return reading;
  }
};

struct ShiftJisToEuc : KeepsAscii {
  static Reading read(Bytes text, Output& out) {
    if (text[0] < 0x80 || text.is_in(0, 0xA1, 0xDF)) {
      if (text[0] >= 0x80) out.put(katakana_lead);
      out.put(text[0]);
      return one_byte;
    }
    if (text[0] == 0x80 || text[0] == 0xA0 || text[0] > 0xFC) return bad_byte;
    Reading reading = text.with_trail(2, 0x40, 0xFC);
    if (!is_converted(reading)) return reading;
    if (text[1] == 0x7F) return {Reading::invalid, 2};
    if (text[0] >= 0xF0) return as_undefined(reading);
    int cell = text[1] - (text[1] < 0x7F ? 0x40 : 0x41);
    out.put(0xA1 + (text[0] - (text[0] < 0xA0 ? 0x81 : 0xC1)) * 2 + cell / 94, 0xA1 + cell % 94);
    return reading;
  }
};

struct EucToStateless : Rule {
  static Reading read(Bytes text, Output& out) {
    Reading reading = measure_euc(text);
    if (!is_converted(reading) || is_shift(text[0]) || text.is_in(0, katakana_lead, supplement_lead))
      return as_undefined(reading);
    if (reading.bytes == 2) out.put(lead_1983);
    out.put(text.text.substr(0, reading.bytes));
    return reading;
  }
};

struct StatelessToEuc : Rule {
  static Reading read(Bytes text, Output& out) {
    Reading reading = measure_stateless(text);
    if (is_converted(reading)) out.put(reading.bytes == 1 ? text.text.substr(0, 1) : text.text.substr(1, 2));
    return reading;
  }
};

struct EscapeReader : Rule {
  CharacterSet set = CharacterSet::ascii;

  Reading read_escape(Bytes text, bool has_katakana) {
    if (text.size() > 1 && text[1] != '(' && text[1] != '$') return {Reading::invalid, 2};
    if (text.size() < 3) return {Reading::incomplete};
    std::string_view name = text.text.substr(1, 2);
    if (name == "(B" || name == "(J") {
      set = CharacterSet::ascii;
    } else if (name == "$@" || name == "$B") {
      set = name == "$@" ? CharacterSet::jis_1978 : CharacterSet::jis_1983;
    } else if (name == "(I" && has_katakana) {
      set = CharacterSet::katakana;
    } else {
      return {Reading::invalid, 3};
    }
    return {Reading::converted, 3};
  }
};

struct EscapeWriter : Rule {
  CharacterSet set = CharacterSet::ascii;

  // Of each byte, it writes the lower seven bits.
  void write(CharacterSet wanted, std::string_view bytes, Output& out) {
    constexpr char escapes[][4] = {"\x1B(B", "\x1B$@", "\x1B$B", "\x1B(I"};
    if (std::exchange(set, wanted) != wanted) out.put(escapes[size_t(wanted)]);
    for (char byte : bytes) out.put(byte & 0x7F);
  }
  void finish(Output& out) { write(CharacterSet::ascii, {}, out); }
};

struct IsoToStateless : EscapeReader {
  Reading read(Bytes text, Output& out) {
    if (text[0] == escape) return read_escape(text, false);
    if (!is_plain_ascii(text[0])) return bad_byte;
    if (set == CharacterSet::ascii) {
      out.put(text[0]);
      return one_byte;
    }
    Reading reading = text.is_in(0, 0x21, 0x7E) ? text.with_trail(2, 0x21, 0x7E) : bad_byte;
    uint8_t lead = set == CharacterSet::jis_1978 ? lead_1978 : lead_1983;
    if (is_converted(reading)) out.put(lead, text[0] | 0x80, text[1] | 0x80);
    return reading;
  }
};

struct StatelessToIso : EscapeWriter {
  Reading read(Bytes text, Output& out) {
    if (is_plain_ascii(text[0])) {
      write(CharacterSet::ascii, text.text.substr(0, 1), out);
      return one_byte;
    }
    Reading reading = measure_stateless(text);
    CharacterSet edition = text[0] == lead_1978 ? CharacterSet::jis_1978 : CharacterSet::jis_1983;
    if (is_converted(reading)) write(edition, text.text.substr(1, 2), out);
    return reading;
  }
};

// CP50220 and CP50221, which are read alike.
struct MicrosoftIsoToEuc : EscapeReader {
  [[nodiscard]] bool starts_row(Bytes text) const {
    if (text.is_in(0, 0x21, 0x28) || text.is_in(0, 0x30, 0x74)) return true;
    return set == CharacterSet::jis_1983 && (text[0] == 0x2D || text.is_in(0, 0x79, 0x7C));
  }

  Reading read(Bytes text, Output& out) {
    if (text[0] == escape) return read_escape(text, true);
    bool is_high_katakana = text.is_in(0, 0xA1, 0xDF);
    if (text[0] == shift_out || text[0] == shift_in) {
      set = text[0] == shift_out ? CharacterSet::katakana : CharacterSet::ascii;
    } else if (set == CharacterSet::jis_1978 || set == CharacterSet::jis_1983) {
      Reading reading = starts_row(text) ? text.with_trail(2, 0x21, 0x7E) : bad_byte;
      if (is_converted(reading)) out.put(text[0] | 0x80, text[1] | 0x80);
      return reading;
    } else if (is_high_katakana || (set == CharacterSet::katakana && text.is_in(0, 0x21, 0x5F))) {
      out.put(katakana_lead, text[0] | 0x80);
    } else if (set == CharacterSet::ascii && text[0] <= 0x92) {
      out.put(text[0]);
    } else {
      return bad_byte;
    }
    return one_byte;
  }
};

// CP50220 has no half-width katakana. It takes the full-width ones, which have the sound marks in them.
struct EucToMicrosoftIso : EscapeWriter {
  static constexpr uint8_t voiced_mark = 0xDE, semi_voiced_mark = 0xDF;
  bool widens_katakana;
  uint8_t held = 0;  // A katakana that a sound mark may follow.

  static bool takes_semi_voiced_mark(uint8_t katakana) { return katakana >= 0xCA && katakana <= 0xCE; }
  static bool takes_voiced_mark(uint8_t katakana) {
    return (katakana >= 0xB6 && katakana <= 0xC4) || takes_semi_voiced_mark(katakana);
  }

  // In JIS X 0208, the forms with a sound mark follow the plain one.
  void write_widened(uint8_t katakana, int distance, Output& out) {
    char bytes[Output::room];
    std::string wide =
        unicode::normalize({bytes, size_t(utf8::encode(0xFF61 + katakana - 0xA1, bytes))}, {false, true});
    if (katakana >= voiced_mark) wide.back() += 2;  // From the combining marks to those that stand alone.
    Output euc{bytes};
    look_up(find_mapping(utf_8, cp51932)->table, {wide}, euc);
    bytes[1] = char(bytes[1] + distance);
    write(CharacterSet::jis_1983, {bytes, 2}, out);
  }

  Reading read(Bytes text, Output& out) {
    Reading reading = text[0] == supplement_lead ? bad_byte : measure_euc(text);
    if (!is_converted(reading) || is_shift(text[0])) return as_undefined(reading);
    uint8_t katakana = text[0] == katakana_lead ? text[1] : 0;
    if (uint8_t previous = std::exchange(held, 0)) {
      int distance = katakana == voiced_mark                                            ? 1
                     : katakana == semi_voiced_mark && takes_semi_voiced_mark(previous) ? 2
                                                                                        : 0;
      write_widened(previous, distance, out);
      if (distance > 0) return reading;
    }
    if (!katakana) {
      write(reading.bytes == 1 ? CharacterSet::ascii : CharacterSet::jis_1983, text.text.substr(0, reading.bytes), out);
    } else if (!widens_katakana || katakana > semi_voiced_mark) {
      write(CharacterSet::katakana, text.text.substr(1, 1), out);
    } else if (takes_voiced_mark(katakana)) {
      held = katakana;
    } else {
      write_widened(katakana, 0, out);
    }
    return reading;
  }

  void finish(Output& out) {
    if (held) write_widened(std::exchange(held, 0), 0, out);
    EscapeWriter::finish(out);
  }
};

}  // namespace

std::unique_ptr<Step> open_japanese(EncodingId source, EncodingId destination) {
  if (source == iso_2022_jp || source == iso_2022_jp_kddi) return step_by(IsoToStateless{});
  if (destination == iso_2022_jp || destination == iso_2022_jp_kddi) return step_by(StatelessToIso{});
  if (source == cp51932) return step_by(EucToMicrosoftIso{.widens_katakana = destination == cp50220});
  if (destination == cp51932) return step_by(MicrosoftIsoToEuc{});
  if (source == euc_jp) return destination == shift_jis ? step_by(EucToShiftJis{}) : step_by(EucToStateless{});
  return source == shift_jis ? step_by(ShiftJisToEuc{}) : step_by(StatelessToEuc{});
}

}  // namespace shinku::conversion
