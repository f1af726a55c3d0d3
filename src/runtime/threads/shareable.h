// Which objects several Ractors may hold at once.
#pragma once

#include "runtime/value.h"

namespace shinku {

inline void mark_shareable(Cell* cell) { cell->add_mark_as_reader(Cell::shareable_mark); }
// With no look at its parts.
bool is_known_shareable(Value value);
bool is_shareable(Value value);

// Whether it holds state that neither freezing nor parts_of reaches, as a Proc, a Mutex or an Enumerator does.
bool is_opaque(Value object);
// Adds the objects that must be shareable for this one to be.
void add_parts(Value object, Array* parts);
// The C API sets this. It gives what an extension's object refers to, or null unless freezing can make that shareable.
extern Array* (*parts_of_extension_object)(Value object);
// The names of the instance variables that hold Ruby objects of its own, hidden ones too.
Array* part_variables_of(Value object);

}  // namespace shinku
