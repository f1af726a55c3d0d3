// Normalization: decompose fully, sort each run of combining marks, and compose again if the form asks for it.
#include "text/normalize.h"

#include <algorithm>
#include <vector>

#include "text/unicode_tables.h"
#include "text/utf8.h"

namespace shinku::unicode {
namespace {

// A Hangul syllable is a leading consonant, a vowel and perhaps a trailing consonant, and its code is computed.
constexpr uint32_t first_syllable = 0xAC00, first_lead = 0x1100, first_vowel = 0x1161, no_trail = 0x11A7;
constexpr uint32_t lead_count = 19, vowel_count = 21, trail_count = 28;
constexpr uint32_t syllable_count = lead_count * vowel_count * trail_count;

struct Character {
  uint32_t code;
  uint8_t combining_class = 0;
};

const tables::Decomposition* find_decomposition(uint32_t code) {
  std::span all(tables::decompositions, tables::decomposition_count);
  if (code < all.front().code) return nullptr;
  auto found = std::partition_point(all.begin(), all.end(), [code](const auto& entry) { return entry.code < code; });
  return found != all.end() && found->code == code ? &*found : nullptr;
}

void decompose(uint32_t code, bool is_compatibility, std::vector<Character>& out) {
  if (uint32_t index = code - first_syllable; index < syllable_count) {
    out.push_back({first_lead + index / trail_count / vowel_count});
    out.push_back({first_vowel + index / trail_count % vowel_count});
    if (index % trail_count != 0) out.push_back({no_trail + index % trail_count});
    return;
  }
  const tables::Decomposition* entry = find_decomposition(code);
  if (!entry || entry->count == 0 || (entry->is_compatibility && !is_compatibility)) {
    out.push_back({code, entry ? entry->combining_class : uint8_t{0}});
    return;
  }
  for (uint32_t part : std::span(tables::decomposed_codes + entry->start, entry->count)) {
    decompose(part, is_compatibility, out);
  }
}

void sort_marks(std::vector<Character>& text) {
  auto is_starter = [](Character character) { return character.combining_class == 0; };
  for (auto run = text.begin(); (run = std::find_if_not(run, text.end(), is_starter)) != text.end();) {
    auto end = std::find_if(run, text.end(), is_starter);
    if (end - run > 1) {
      std::stable_sort(run, end,
                       [](Character left, Character right) { return left.combining_class < right.combining_class; });
    }
    run = end;
  }
}

void compose(std::vector<Character>& text) {
  size_t size = 0;
  Character* starter = nullptr;
  for (Character character : text) {
    // A character of the same or a higher class in between keeps it from the starter.
    bool reaches =
        starter && (starter == &text[size - 1] || text[size - 1].combining_class < character.combining_class);
    if (uint32_t composed = reaches ? compose_pair(starter->code, character.code) : 0) {
      starter->code = composed;
      continue;
    }
    if (character.combining_class == 0) starter = &text[size];
    text[size++] = character;
  }
  text.resize(size);
}

}  // namespace

uint32_t compose_pair(uint32_t first, uint32_t second) {
  if (second < 0x80) return 0;
  if (first - first_lead < lead_count && second - first_vowel < vowel_count) {
    return first_syllable + ((first - first_lead) * vowel_count + second - first_vowel) * trail_count;
  }
  uint32_t syllable = first - first_syllable;
  if (syllable < syllable_count && syllable % trail_count == 0 && second - no_trail - 1 < trail_count - 1) {
    return first + second - no_trail;
  }
  std::span all(tables::compositions, tables::composition_count);
  auto found = std::partition_point(all.begin(), all.end(), [&](const tables::Composition& entry) {
    return std::pair(entry.first, entry.second) < std::pair(first, second);
  });
  return found != all.end() && found->first == first && found->second == second ? found->composed : 0;
}

std::string normalize(std::string_view text, NormalForm form) {
  std::vector<Character> characters;
  for (size_t at = 0, length; at < text.size(); at += length) {
    length = utf8::length_from_lead(text[at]);
    decompose(utf8::decode(&text[at], static_cast<int>(length)), form.is_compatibility, characters);
  }
  sort_marks(characters);
  if (form.is_composed) compose(characters);
  std::string out;
  char bytes[max_char_bytes];
  for (Character character : characters) out.append(bytes, utf8::encode(character.code, bytes));
  return out;
}

}  // namespace shinku::unicode
