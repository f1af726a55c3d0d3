// The hash codes that need no dispatch, inline for the table in hash.cpp.
#pragma once

#include "runtime/objects/shape.h"
#include "runtime/values/short_bytes.h"
#include "runtime/values/string.h"
#include "runtime/values/symbol.h"

namespace shinku {

extern const uint64_t hash_seed;
extern const uint64_t second_hash_seed;

[[gnu::always_inline]] inline uint64_t fold_multiply(uint64_t left, uint64_t right) {
  auto product = static_cast<unsigned __int128>(left) * right;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

// Cells never move, so an address serves as an identity.
[[gnu::always_inline]] inline uint64_t hash_identity(Value value) {
  constexpr uint64_t dynamic_symbol = Value(Symbol{Symbol::dynamic_bit}).bits();
  uint64_t bits = value.bits();
  if ((bits & (dynamic_symbol | 0xff)) == dynamic_symbol) [[unlikely]]
    bits = uint64_t{hash_of_dynamic_symbol(value.peek_symbol())} << 32;
  return fold_multiply(bits ^ hash_seed, 0xa0761d6478bd642f);
}

// Whether it is an object, but no String or number, that has Kernel's `hash`.
bool is_hashed_by_identity(Value key);

uint64_t hash_long_bytes(std::string_view bytes);
uint64_t hash_with_encoding(uint64_t code, String* string);

// Each factor has a secret of its own, so that no chosen text can make one zero, or swap the two.
[[gnu::always_inline]] inline uint64_t hash_text(std::string_view bytes) {
  if (bytes.size() > ShortBytes::max_size) return hash_long_bytes(bytes);
  ShortBytes words(bytes);
  uint64_t mixed = fold_multiply(words.first ^ hash_seed, words.last ^ second_hash_seed);
  return fold_multiply(mixed ^ bytes.size(), 0xe7037ed1a0b428db);
}

[[gnu::always_inline]] inline uint64_t hash_string(String* string) {
  uint64_t code = hash_text(string->bytes());
  bool is_usual = string->encoding() == EncodingId::utf_8 || string->known_range() == CodeRange::ascii;
  return is_usual ? code : hash_with_encoding(code, string);
}

// A direct instance of String, whose `hash` and `eql?` a table never calls.
[[gnu::always_inline]] inline bool is_plain_string(Value value) {
  return value.is_cell() && (value.as_cell()->shape_id & ~1U) == shapes::string;
}

}  // namespace shinku
