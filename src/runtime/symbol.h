// The symbol table.
#pragma once

#include "runtime/value.h"
#include "text/encoding.h"

namespace shinku {

// Text that is all ASCII gives the same US-ASCII symbol in every ASCII-compatible encoding. The text must be valid.
Symbol intern(std::string_view text, EncodingId encoding = EncodingId::utf_8);
// No symbol unless it exists already.
Symbol find_symbol(std::string_view text, EncodingId encoding = EncodingId::utf_8);
// A NUL follows the text.
std::string_view text_of(Symbol symbol);
EncodingId encoding_of(Symbol symbol);
// Ids run from 1 to this.
uint32_t symbol_count();

// Facts about a method name, which let common cases skip work.
enum class NameFact : uint8_t { looked_up = 1, refined = 2 };
bool has_fact(Symbol symbol, NameFact fact);
void add_fact(Symbol symbol, NameFact fact);

template <size_t Size>
struct SymbolLiteral {
  char text[Size]{};
  constexpr SymbolLiteral(const char (&source)[Size]) {
    for (size_t index = 0; index < Size; index++) text[index] = source[index];
  }
};

// "to_s"_sym, interned at first use.
template <SymbolLiteral Literal>
[[gnu::always_inline]] inline Symbol operator""_sym() {
  static constinit Symbol symbol;
  if (!symbol) [[unlikely]]
    symbol = intern({Literal.text, sizeof Literal.text - 1});
  return symbol;
}

}  // namespace shinku
