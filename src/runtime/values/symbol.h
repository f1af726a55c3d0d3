// The symbol table. A symbol that is pinned lives for ever, as do all that name methods, constants or variables. Any
// other lives while a Value or the stack holds it.
#pragma once

#include "runtime/value.h"
#include "text/encoding.h"

namespace shinku {

// Text that is all ASCII gives the same US-ASCII symbol in every ASCII-compatible encoding. The text must be valid.
Symbol intern(std::string_view text, EncodingId encoding = EncodingId::utf_8);
// The same without pinning it, for text that a program has chosen.
Value new_symbol(std::string_view text, EncodingId encoding = EncodingId::utf_8);
// No symbol unless it exists already. It pins nothing.
Symbol find_symbol(std::string_view text, EncodingId encoding = EncodingId::utf_8);

bool is_dynamic_symbol_pinned(Symbol symbol);
inline bool is_pinned(Symbol symbol) { return !symbol.is_dynamic() || is_dynamic_symbol_pinned(symbol); }
// Whether there is a symbol with this id. To a weak sweeper, one that has just died is gone.
bool symbol_exists(Symbol symbol);
// The visitor must not allocate in the heap.
void for_each_symbol(void (*visit)(Symbol, void* data), void* data);
// At least as many as there are.
uint32_t symbol_count();

// A NUL follows the text. A pointer to it on the stack keeps the symbol alive.
std::string_view text_of(Symbol symbol);
EncodingId encoding_of(Symbol symbol);
// Of a dynamic one's text, so that it is the same when the symbol has died and been made again.
uint32_t hash_of_dynamic_symbol(Symbol symbol);
// The one frozen String with its text.
String* name_of(Symbol symbol);

// Before any other weak sweeper is added.
void initialize_symbols();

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
