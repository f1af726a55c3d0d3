// What Struct and Data share. A record's class lists its members, and an instance keeps the value of each in a hidden
// variable that is named by position. Their readers and writers are then ordinary attributes.
#pragma once

#include "runtime/calls/builtin.h"
#include "runtime/values/array.h"

namespace shinku {

// The Symbols of the members. Raises unless the class descends from one that Struct.new or Data.define made.
Result<Array*> members_of(Module* klass);
inline Result<Array*> members_of_record(Value record) { return members_of(dispatch_class_of(record)); }
// The position of a member's Symbol, or -1.
int64_t member_position(Array* members, Value name);
// The same for a Symbol, a String or an index.
Result<int64_t> find_member(Array* members, Value key);
// A Symbol or a String. Data takes no indexes.
Value coerce_to_member_name(Value key);

Symbol member_variable(size_t position);
Array* member_variables(size_t count);
// The same as members_of, but null where that raises.
Array* find_members(Module* klass);
inline Value member_value(Value record, size_t position) { return get_ivar_or_nil(record, member_variable(position)); }
// Whether a call has nothing but a keyword for each member, in order.
inline bool names_each_member(Array* keywords, size_t argument_count, Array* members) {
  return argument_count == members->size() && std::ranges::equal(keywords->elements(), members->elements());
}
Value member_values(Value record);  // A new Array.
// Sets the first `count` members: to the values, and to nil once those run out.
void set_members(Cell* record, size_t count, Values values);

// The methods that Struct and Data have in common.
void define_record_methods(Module* klass);

}  // namespace shinku
