// Which names can stand for which kind of variable.
#pragma once

#include "runtime/symbol.h"

namespace shinku {

enum class NameKind : uint8_t { other, local, constant, instance_variable, class_variable };
NameKind kind_of_name(Symbol name);

// A Symbol or String as a name of this kind. Otherwise raises NameError, with this receiver.
Result<Symbol> coerce_to_name(Value name, NameKind kind, Value receiver);

}  // namespace shinku
