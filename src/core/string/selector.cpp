// Parsing character selectors, and the methods that count or drop what they select.
#include "core/string/selector.h"
#include "core/encoding/encoding.h"
#include "text/byte_vector.h"

#include <algorithm>
#include <utility>

namespace shinku {

bool Selector::includes(uint32_t code) const {
  auto holds = [code](CodeInterval interval) { return code >= interval.first && code <= interval.last; };
  return std::any_of(intervals.begin(), intervals.end(), holds) != is_negated;
}

// Leaves out the numbers that are no character, so that tr pairs characters with characters.
static void add_interval(Selector& selector, uint32_t first, uint32_t last, EncodingId encoding) {
  constexpr CodeInterval surrogates{0xD800, 0xDFFF};
  if (is_unicode(encoding) && first < surrogates.first && last > surrogates.last) {
    selector.intervals.push_back({first, surrogates.first - 1});
    first = surrogates.last + 1;
  } else if (max_char_length(encoding) > 1 && !is_unicode(encoding) && last <= 0xFFFFFF) {
    for (uint32_t code = first + 1; code < last; code++) {
      if (EncodedChar(code, encoding).size() > 0) continue;
      if (first < code) selector.intervals.push_back({first, code - 1});
      first = code + 1;
    }
  }
  selector.intervals.push_back({first, last});
}

Status parse_selector(String* text, bool may_negate, Selector& selector) {
  std::string_view rest = text->bytes();
  EncodingId encoding = text->encoding();
  bool is_bytewise = has_single_byte_chars(text);
  if (!is_bytewise && text->code_range() == CodeRange::broken) return raise_invalid_bytes(encoding);
  auto peek = [&, is_in_utf8 = is_utf8(encoding)] {
    if (is_bytewise) return CodePoint{uint8_t(rest[0]), 1};
    return is_in_utf8 ? first_valid_utf8(rest) : first_code_point(rest, encoding).value;
  };
  auto take = [&] {
    CodePoint character = peek();
    rest.remove_prefix(character.bytes);
    return character.code;
  };
  // A character has its special meaning only if another follows it.
  auto take_special = [&](uint32_t code) {
    return !rest.empty() && peek().code == code && size_t(peek().bytes) < rest.size() && take() == code;
  };
  selector.intervals.reserve(rest.size());
  selector.is_negated = may_negate && take_special('^');
  while (!rest.empty()) {
    take_special('\\');
    uint32_t first = take();
    uint32_t last = take_special('-') ? take() : first;
    if (first > last) {
      if (first >= 0x80) return raise(classes.argument_error, "invalid range in string transliteration");
      const char range[] = {char(first), '-', char(last)};
      return raise(classes.argument_error, "invalid range \"", std::string_view(range, 3),
                   "\" in string transliteration");
    }
    add_interval(selector, first, last, encoding);
  }
  return success;
}

Status CharSet::intersect(Values selectors, String* subject) {
  for (Value value : selectors) {
    String* text = TRY(coerce_to_string(value));
    TRY(check_compatible(subject, text));
    Selector& selector = selectors_.emplace_back();
    TRY(parse_selector(text, true, selector));
    std::array<uint8_t, 256> excluded;
    excluded.fill(!selector.is_negated);
    for (auto [first, last] : selector.intervals) {
      for (uint32_t code = first; code <= std::min(last, 255U); code++) excluded[code] = selector.is_negated;
    }
    for (size_t code = 0; code < excluded.size(); code++) small_excluded_[code] |= excluded[code];
  }
  return success;
}

bool CharSet::includes_large(uint32_t code) const {
  return std::all_of(selectors_.begin(), selectors_.end(),
                     [code](const Selector& each) { return each.includes(code); });
}

// A single ASCII character, if a search for its byte finds nothing else.
static std::optional<char> lone_byte(String* subject, Values selectors) {
  auto* text = selectors.size() == 1 ? selectors[0].try_as<String>() : nullptr;
  if (!text || text->size() != 1 || !text->is_ascii()) return std::nullopt;
  bool is_searchable = subject->encoding() == EncodingId::binary || subject->is_ascii() ||
                       (is_utf8(subject->encoding()) && subject->code_range() == CodeRange::valid);
  return is_searchable ? std::optional(text->bytes()[0]) : std::nullopt;
}

static Value count(String* self, Rest selectors) {
  if (selectors.empty()) return raise_arity(0, 1, -1);
  if (std::optional<char> byte = lone_byte(self, selectors)) {
    return Value::fixnum(
        count_bytes_where(self->bytes(), [wanted = int8_t(*byte)](auto each) { return each == wanted; }));
  }
  CharSet set;
  TRY(set.intersect(selectors, self));
  size_t total = 0;
  TRY(for_each_code_point(self, [&](uint32_t code, std::string_view) { total += set.includes(code); }));
  return Value::fixnum(total);
}

// Null if it drops none.
template <class Drops>
static Result<String*> without_chars(String* string, Drops drops) {
  size_t size = string->size();
  String* result = new_blank_string(size, string->encoding(), string->is_ascii() ? CodeRange::ascii : CodeRange{});
  size_t kept = 0;
  TRY(for_each_code_point(string, [&, out = result->data](uint32_t code, std::string_view bytes) {
    if (kept + bytes.size() > size) return;
    // It copies either way, as nothing predicts which it drops.
    for (size_t index = 0; index < bytes.size(); index++) out[kept + index] = bytes[index];
    kept += drops(code) ? 0 : bytes.size();
  }));
  if (kept == size) return nullptr;
  result->resize(kept);
  return result;
}

static Result<String*> deleted(String* string, Values selectors) {
  if (selectors.empty()) return raise_arity(0, 1, -1);
  if (string->size() == 0) return nullptr;
  CharSet set;
  TRY(set.intersect(selectors, string));
  return without_chars(string, [&](uint32_t code) { return set.includes(code); });
}

static Result<String*> squeezed(String* string, Values selectors) {
  CharSet set;
  TRY(set.intersect(selectors, string));
  return without_chars(string, [&set, previous = int64_t{-1}](uint32_t code) mutable {
    return std::exchange(previous, code) == code && set.includes(code);
  });
}

template <Result<String*> (*Change)(String*, Values)>
static Value change(String* self, Rest selectors) {
  return changed_copy(self, TRY(Change(self, selectors)));
}

template <Result<String*> (*Change)(String*, Values)>
static Value change_bang(Mutable<String> self, Rest selectors) {
  String* changed = TRY(Change(self, selectors));
  TRY(check_mutable(self.value()));
  return changed_in_place(self, changed);
}

BUILTINS {
  define_method(classes.string, "count", count);
  define_method(classes.string, "delete", change<deleted>);
  define_method(classes.string, "delete!", change_bang<deleted>);
  define_method(classes.string, "squeeze", change<squeezed>);
  define_method(classes.string, "squeeze!", change_bang<squeezed>);
}

}  // namespace shinku
