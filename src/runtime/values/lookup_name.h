// A name that a program only asks about. Asking makes no Symbol and pins none, since the name may be a user's input.
#pragma once

#include "runtime/values/symbol.h"

namespace shinku {

struct LookupName {
  Value given;      // A Symbol, or a valid String.
  Symbol existing;  // If there is one with this text.

  // No symbol unless a method, a constant or a variable can have this name.
  [[nodiscard]] Symbol identifier() const { return is_pinned(existing) ? existing : Symbol(); }
  // For a hook or an error. It is made if need be, and not pinned.
  [[nodiscard]] Symbol symbol() const { return existing ? existing : new_symbol(text(), encoding()).peek_symbol(); }
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] EncodingId encoding() const;
};

Result<LookupName> coerce_text_to_lookup_name(Value value);
// A Symbol, or what has to_str.
[[gnu::always_inline]] inline Result<LookupName> coerce_to_lookup_name(Value value) {
  return value.is_symbol() ? LookupName{value, value.peek_symbol()} : coerce_text_to_lookup_name(value);
}

}  // namespace shinku
