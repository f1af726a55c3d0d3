// Which names can stand for which kind of variable.
#pragma once

#include "runtime/values/lookup_name.h"

namespace shinku {

enum class NameKind : uint8_t { other, local, constant, instance_variable, class_variable };
NameKind kind_of_name(std::string_view text, EncodingId encoding);
inline NameKind kind_of_name(Symbol name) { return kind_of_name(text_of(name), encoding_of(name)); }

// A Symbol or String as a name of this kind. Otherwise raises NameError, with this receiver.
Result<Symbol> coerce_to_name(Value name, NameKind kind, Value receiver);
// The same for a name that is only asked about.
Result<LookupName> coerce_to_lookup_name_of(Value name, NameKind kind, Value receiver);

}  // namespace shinku
