// Struct and Data.
#include "capi/api.h"
#include "core/struct/record.h"

using namespace shinku;
using namespace shinku::capi;

static Array* take_names(Array* list, va_list names) {
  while (const char* name = va_arg(names, const char*)) list->push(intern(name));
  return list;
}

VALUE rb_struct_define(const char* name, ...) {
  va_list names;
  va_start(names, name);
  Array* arguments = take_names(name ? array_of(text(name)) : new_array(), names);
  va_end(names);
  VALUE klass = call_method(classes.struct_class, "new", arguments->elements());
  rb_gc_register_mark_object(klass);
  return klass;
}

VALUE rb_struct_define_under(VALUE outer, const char* name, ...) {
  va_list names;
  va_start(names, name);
  Array* members = take_names(new_array(), names);
  va_end(names);
  if (rb_const_defined_at(outer, intern(name))) return rb_define_class_under(outer, name, classes.struct_class);
  VALUE klass = call_method(classes.struct_class, "new", members->elements());
  rb_const_set(outer, intern(name), klass);
  rb_gc_register_mark_object(klass);
  return klass;
}

static VALUE with_members(VALUE klass, rb_alloc_func_t allocate, Array* members) {
  set_ivar(klass.as_cell(), "members"_sym, rb_obj_freeze(members));
  if (allocate) rb_define_alloc_func(klass, allocate);
  return klass;
}

VALUE rb_struct_define_without_accessor(const char* name, VALUE superclass, rb_alloc_func_t allocate, ...) {
  va_list names;
  va_start(names, allocate);
  Array* members = take_names(new_array(), names);
  va_end(names);
  return with_members(name ? rb_define_class(name, superclass) : rb_class_new(superclass), allocate, members);
}

VALUE rb_struct_define_without_accessor_under(VALUE outer, const char* name, VALUE superclass, rb_alloc_func_t allocate,
                                              ...) {
  va_list names;
  va_start(names, allocate);
  Array* members = take_names(new_array(), names);
  va_end(names);
  return with_members(rb_define_class_under(outer, name, superclass), allocate, members);
}

VALUE rb_data_define(VALUE superclass, ...) {
  va_list names;
  va_start(names, superclass);
  Array* members = take_names(new_array(), names);
  va_end(names);
  if (superclass.is_false()) superclass = classes.data;
  rb_check_type(superclass, T_CLASS);
  return call_core(dispatch_class_of(classes.data), "define", superclass, members->elements());
}

VALUE rb_struct_new(VALUE klass, ...) {
  Array* values = new_array();
  va_list arguments;
  va_start(arguments, klass);
  for (size_t count = ok(members_of(as_module(klass)))->size(); count > 0; count--)
    values->push(va_arg(arguments, VALUE));
  va_end(arguments);
  return rb_struct_alloc(klass, values);
}

VALUE rb_struct_alloc(VALUE klass, VALUE values) { return call_method(klass, "new", as_array(values)->elements()); }

VALUE rb_struct_initialize(VALUE record, VALUE values) {
  size_t count = ok(members_of_record(record))->size();
  rb_check_frozen(record);
  if (as_array(values)->size() > count) fail(classes.argument_error, "struct size differs");
  set_members(record.as_cell(), count, values.as<Array>()->elements());
  if (is_kind_of(record, classes.data)) rb_obj_freeze(record);
  return nil;
}

// A Range is a T_STRUCT too, so serializers read it as one.
static Array* range_fields(Range* range) {
  return array_of(range->begin.get(), range->end.get(), range->exclude_end.get());
}

// Struct's own methods raise for a key that is no member's.
VALUE rb_struct_aref(VALUE record, VALUE key) {
  if (auto* range = record.try_as<Range>()) return call_core(classes.array, "fetch", range_fields(range), {key});
  int64_t position = ok(find_member(ok(members_of_record(record)), key));
  return position < 0 ? call_core(classes.struct_class, "[]", record, {key}) : member_value(record, position);
}

VALUE rb_struct_aset(VALUE record, VALUE key, VALUE value) {
  int64_t position = ok(find_member(ok(members_of_record(record)), key));
  return position < 0 ? call_core(classes.struct_class, "[]=", record, {key, value})
                      : rb_ivar_set(record, member_variable(position), value);
}

VALUE rb_struct_getmember(VALUE record, ID name) { return rb_struct_aref(record, Symbol(name)); }
VALUE rb_struct_s_members(VALUE klass) { return new_array(ok(members_of(as_module(klass)))->elements()); }
VALUE rb_struct_members(VALUE record) { return rb_struct_s_members(dispatch_class_of(record)); }
VALUE rb_struct_size(VALUE record) {
  Array* fields = record.is<Range>() ? range_fields(record.as<Range>()) : ok(members_of_record(record));
  return Value::fixnum(static_cast<int64_t>(fields->size()));
}
