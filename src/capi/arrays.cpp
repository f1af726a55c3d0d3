// Arrays.
#include "capi/frame.h"
#include "core/array/array.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

Array* changing(Value array) { return modifiable(as_array(array)); }

long checked_size(long size) {
  if (size < 0) fail(classes.argument_error, "negative array size (or size too big)");
  ok(check_array_size(size));
  return size;
}

VALUE apply(const char* name, Value array, List arguments = {}) {
  return call_core(classes.array, name, as_array(array), arguments);
}

}  // namespace

VALUE rb_ary_new() { return new_array(); }
VALUE rb_ary_new_capa(long capacity) { return new_array(checked_size(capacity)); }
VALUE rb_ary_new_from_values(long count, const VALUE* values) {
  return values ? new_array(values_of(checked_size(count), values)) : rb_ary_new_capa(count);
}
VALUE rb_ary_new_from_args(long count, ...) {
  Array* array = new_array(checked_size(count));
  va_list elements;
  va_start(elements, count);
  for (; count > 0; count--) array->push(va_arg(elements, VALUE));
  va_end(elements);
  return array;
}
VALUE rb_assoc_new(VALUE first, VALUE second) { return array_of(first, second); }
VALUE rb_ary_dup(VALUE array) { return new_array(as_array(array)->elements()); }
VALUE rb_check_array_type(VALUE object) { return Value::cell_or_nil(ok(try_coerce_to_array(object))); }
VALUE rb_ary_to_ary(VALUE object) {
  Array* array = ok(try_coerce_to_array(object));
  return array ? array : array_of(object);
}

VALUE* rb_ary_ptr_use_start(VALUE value) {
  Array* array = as_array(value);
  array->own_elements();
  return static_cast<VALUE*>(array->data);
}

void rb_ary_ptr_use_end(VALUE /*array*/) {}
void rb_ary_modify(VALUE array) { changing(array)->own_elements(); }

VALUE rb_ary_entry(VALUE array, long index) { return element_at(as_array(array), index); }
VALUE rb_ary_aref(int argc, const VALUE* argv, VALUE array) {
  return call_core(classes.array, "[]", array, values_of(argc, argv));
}
VALUE rb_ary_subseq(VALUE array, long start, long count) {
  Values all = as_array(array)->elements();
  return start < 0 || count < 0 || static_cast<size_t>(start) > all.size() ? nil
                                                                           : new_array(clipped(all, start, count));
}
VALUE rb_ary_includes(VALUE array, VALUE element) { return apply("include?", array, {element}); }
VALUE rb_ary_assoc(VALUE array, VALUE key) { return apply("assoc", array, {key}); }
VALUE rb_ary_rassoc(VALUE array, VALUE value) { return apply("rassoc", array, {value}); }
VALUE rb_ary_cmp(VALUE array, VALUE other) { return apply("<=>", array, {other}); }
VALUE rb_ary_plus(VALUE array, VALUE other) { return apply("+", array, {other}); }
VALUE rb_ary_sort(VALUE array) { return call_core(classes.array, "sort", array, {}, invocation().block); }
VALUE rb_ary_each(VALUE array) { return call_core(classes.array, "each", array, {}, invocation().block); }
VALUE rb_ary_join(VALUE array, VALUE separator) {
  return join_array(as_array(array), separator.is_nil() ? nullptr : ok(coerce_to_string(separator)));
}
VALUE rb_ary_to_s(VALUE array) { return apply("inspect", array); }

void rb_ary_store(VALUE value, long index, VALUE element) {
  Array* array = changing(value);
  auto size = static_cast<long>(array->size());
  if (index < -size) fail(classes.index_error, "index ", index, " too small for array; minimum: ", -size);
  if (index >= static_cast<long>(Array::max_size)) fail(classes.index_error, "index ", index, " too big");
  if (index > size) checked_size(index);
  array->store(index < 0 ? index + size : index, element);
}

VALUE rb_ary_push(VALUE array, VALUE element) {
  changing(array)->push(element);
  return array;
}
VALUE rb_ary_cat(VALUE array, const VALUE* elements, long count) {
  changing(array)->append(values_of(checked_size(count), elements));
  return array;
}
VALUE rb_ary_resize(VALUE array, long size) {
  changing(array)->resize(checked_size(size));
  return array;
}
VALUE rb_ary_unshift(VALUE array, VALUE element) {
  changing(array)->splice(0, 0, values_of(1, &element));
  return array;
}
VALUE rb_ary_pop(VALUE array) { return changing(array)->pop(); }
VALUE rb_ary_shift(VALUE array) { return changing(array)->shift(); }
VALUE rb_ary_clear(VALUE array) { return rb_ary_resize(array, 0); }
VALUE rb_ary_concat(VALUE array, VALUE other) { return apply("concat", array, {other}); }
VALUE rb_ary_replace(VALUE array, VALUE other) { return apply("replace", array, {other}); }
VALUE rb_ary_delete(VALUE array, VALUE element) { return apply("delete", array, {element}); }
VALUE rb_ary_delete_at(VALUE array, long index) { return apply("delete_at", array, {rb_int2inum(index)}); }
VALUE rb_ary_reverse(VALUE array) { return apply("reverse!", array); }
VALUE rb_ary_rotate(VALUE array, long count) { return apply("rotate!", array, {rb_int2inum(count)}); }
VALUE rb_ary_sort_bang(VALUE array) { return call_core(classes.array, "sort!", array, {}, invocation().block); }

VALUE rb_ary_shared_with_p(VALUE array, VALUE other) {
  Values left = as_array(array)->elements();
  Values right = as_array(other)->elements();
  return boolean(array != other && left.data() == right.data() && left.size() == right.size());
}
// The collector frees the elements.
void rb_ary_free(VALUE /*array*/) {}
