// Making Ranges.
#include <algorithm>

#include "runtime/calls/call.h"
#include "runtime/errors/errors.h"
#include "runtime/modules/module.h"
#include "runtime/objects/layout.h"
#include "runtime/objects/object.h"
#include "runtime/values/symbol.h"

namespace shinku {

Value allocate_range(Module* klass) {
  if (klass->instance_shape_id == 0) klass->instance_shape_id = shape_id_for(klass, range_layout());
  auto* range = allocate_shaped<Range>(CellType::range, klass->instance_shape_id);
  std::fill_n(range->inline_slots(), range_layout()->count, Value::nil());
  return range;
}

Value set_range_ends(Range* range, Value begin, Value end, bool exclude_end) {
  bool are_comparable = (begin.is_fixnum() && end.is_fixnum()) || begin.is_nil() || end.is_nil();
  if (!are_comparable && TRY(call(begin, "<=>"_sym, end)).is_nil()) {
    return raise(classes.argument_error, "bad value for range");
  }
  claim(range, Access::write);
  range->begin.set(range, begin);
  range->end.set(range, end);
  range->exclude_end.set(range, Value::boolean(exclude_end));
  if (class_of(range) == classes.range) range->freeze();
  return range;
}

Value new_range(Value begin, Value end, bool exclude_end) {
  if (uint32_t shape_id = classes.range->instance_shape_id; shape_id != 0 && begin.is_fixnum() && end.is_fixnum()) {
    auto* range = allocate_shaped<Range>(CellType::range, shape_id);
    range->begin.set(range, begin);
    range->end.set(range, end);
    range->exclude_end.set(range, Value::boolean(exclude_end));
    range->freeze();
    return range;
  }
  return set_range_ends(allocate_range(classes.range).as<Range>(), begin, end, exclude_end);
}

}  // namespace shinku
