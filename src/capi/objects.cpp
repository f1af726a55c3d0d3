// What every object has: a type, a class, conversions and instance variables.
#include "capi/api.h"
#include "core/module/copy.h"
#include "runtime/calls/block.h"
#include "runtime/calls/call.h"
#include "runtime/objects/coerce.h"
#include "runtime/threads/shareable.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

using namespace shinku;
using namespace shinku::capi;

static_assert(RUBY_Qnil == nil.bits() && RUBY_Qtrue == Value::boolean(true).bits() &&
              RUBY_Qundef == Value::undefined().bits() && RUBY_SYMBOL_FLAG == Value::symbol_tag);
static_assert(offsetof(Basic, klass) == offsetof(RBasic, klass) && offsetof(String, length) == offsetof(RString, len) &&
              offsetof(String, data) == offsetof(RString, as.heap.ptr) &&
              offsetof(Array, length) == offsetof(RArray, as.heap.len) &&
              offsetof(Array, data) == offsetof(RArray, as.heap.ptr));
static_assert(Cell::frozen_mark << 8 == RUBY_FL_FREEZE && Cell::shareable_mark << 8 == RUBY_FL_SHAREABLE &&
              Module::singleton_mark << 8 == RUBY_FL_SINGLETON && String::indirect_mark << 8 == RSTRING_NOEMBED);

namespace {

constexpr char type_names[][12] = {"",     "Object", "Class",   "Module", "Float",  "String",    "Regexp",  "Array",
                                   "Hash", "Struct", "Integer", "File",   "Data",   "MatchData", "Complex", "Rational",
                                   "",     "nil",    "true",    "false",  "Symbol", "Integer"};

VALUE convert_to_type(VALUE object, int type, const char* type_name, const char* method, bool is_required) {
  if (type_of(object) == type && (is_required || type != T_DATA)) return object;
  VALUE result = call_if_possible(object, intern(method));
  if (!is_required && (result.is_undefined() || result.is_nil())) return nil;
  if (result.is_undefined()) {
    bool is_implicit = false;
    for (std::string_view name : {"to_int", "to_ary", "to_str", "to_sym", "to_hash", "to_proc", "to_io"})
      is_implicit |= name == method;
    Value shown = object.is_true() || !object.is_truthy() ? Value(object) : class_of(object);
    fail(classes.type_error, is_implicit ? "no implicit conversion of " : "can't convert ", shown, " into ", type_name);
  }
  if (type_of(result) == type) return result;
  Module* klass = class_of(object);
  fail(classes.type_error, "can't convert ", klass, " to ", type_name, " (", klass, "#", method, " gives ",
       class_of(result), ")");
}

// Extensions know the hidden variables of an exception by CRuby's names.
Symbol variable_name(Value object, Symbol name) {
  if ((name != "mesg"_sym && name != "bt"_sym) || !is_kind_of(object, classes.exception)) return name;
  return name == "mesg"_sym ? "message"_sym : "backtrace"_sym;
}

}  // namespace

ruby_value_type capi::type_of(Value object) {
  if (!object.is_cell()) {
    if (object.is_fixnum()) return T_FIXNUM;
    if (object.is_flonum()) return T_FLOAT;
    if (object.is_symbol()) return T_SYMBOL;
    return object.is_nil() ? T_NIL : object.is_true() ? T_TRUE : object.is_false() ? T_FALSE : T_UNDEF;
  }
  return static_cast<ruby_value_type>(static_cast<int>(object.as_cell()->type) & T_MASK);
}

void rb_unexpected_type(VALUE object, int type) {
  propagate(raise_wrong_type(object, static_cast<size_t>(type) < std::size(type_names) ? type_names[type] : ""));
}

void rb_check_type(VALUE object, int type) {
  if (type_of(object) != type || (type == T_DATA && !object.has_type(CellType::untyped_wrapper)))
    rb_unexpected_type(object, type);
}

VALUE rb_obj_class(VALUE object) { return class_of(object); }
const char* rb_obj_classname(VALUE object) { return rb_class2name(class_of(object)); }

VALUE rb_obj_is_kind_of(VALUE object, VALUE module) {
  if (!module.is<Module>()) fail(classes.type_error, "class or module required");
  return boolean(is_kind_of(object, module.as<Module>()));
}
VALUE rb_obj_is_instance_of(VALUE object, VALUE klass) {
  return boolean(rb_obj_is_kind_of(object, klass).is_true() && class_of(object) == klass.as<Module>());
}
VALUE rb_obj_is_proc(VALUE object) { return boolean(object.is<Proc>()); }
VALUE rb_obj_is_method(VALUE object) {
  return boolean(is_kind_of(object, classes.method) || is_kind_of(object, classes.unbound_method));
}

VALUE rb_obj_alloc(VALUE klass) { return allocate_instance(as_module(klass)); }
VALUE rb_obj_dup(VALUE object) { return call_core(classes.kernel, "dup", object); }
VALUE rb_obj_clone(VALUE object) { return call_core(classes.kernel, "clone", object); }
VALUE rb_obj_init_copy(VALUE object, VALUE original) {
  return call_core(classes.kernel, "initialize_copy", object, {original});
}
VALUE rb_obj_freeze(VALUE object) {
  if (object.is_frozen()) return object;
  if (object.is<String>()) return primitive("freeze", {object});
  freeze_with_singleton_class(object.as_cell());
  return object;
}
void rb_obj_freeze_inline(VALUE object) { rb_obj_freeze(object); }
VALUE rb_obj_frozen_p(VALUE object) { return boolean(object.is_frozen()); }
void rb_check_frozen(VALUE object) { ok(check_mutable(object)); }
void rb_check_copyable(VALUE object, VALUE /*original*/) { rb_check_frozen(object); }
VALUE rb_obj_set_shareable(VALUE object) {
  if (object.is_cell()) mark_shareable(object.as_cell());
  return object;
}

// Only extensions see it without a class. An Object's is also what keeps that alive.
VALUE rb_obj_hide(VALUE object) {
  if (object.is_cell() && !object.is<Object>()) object.as<Basic>()->klass = nullptr;
  return object;
}
VALUE rb_obj_reveal(VALUE object, VALUE klass) {
  if (object.is_cell() && object.as<Basic>()->klass != as_module(klass))
    change_class(object.as_cell(), klass.as<Module>());
  return object;
}

VALUE rb_obj_id(VALUE object) { return primitive("object_id", {object}); }
VALUE rb_memory_id(VALUE object) { return rb_obj_id(object); }
VALUE rb_equal(VALUE left, VALUE right) { return boolean(ok(values_equal(left, right))); }
int rb_eql(VALUE left, VALUE right) { return ok(values_eql(left, right)); }
VALUE rb_inspect(VALUE object) { return ok(inspect(object)); }
VALUE rb_any_to_s(VALUE object) { return default_to_s(object); }
VALUE rb_obj_as_string(VALUE object) { return ok(stringify(object)); }
void rb_p(VALUE object) { call_core(classes.kernel, "p", main_object, {object}); }
int rb_respond_to(VALUE object, ID name) { return ok(responds_to(object, name)); }
int rb_obj_respond_to(VALUE object, ID name, int includes_private) {
  return ok(responds_to(object, name, includes_private));
}
VALUE rb_obj_method(VALUE object, VALUE name) { return call_core(classes.kernel, "method", object, {name}); }
VALUE rb_obj_singleton_methods(int argc, const VALUE* argv, VALUE object) {
  return call_core(classes.kernel, "singleton_methods", object, values_of(argc, argv));
}

VALUE rb_convert_type(VALUE object, int type, const char* type_name, const char* method) {
  return convert_to_type(object, type, type_name, method, true);
}
VALUE rb_check_convert_type(VALUE object, int type, const char* type_name, const char* method) {
  return convert_to_type(object, type, type_name, method, false);
}
VALUE rb_String(VALUE object) { return call_core(classes.kernel, "String", main_object, {object}); }
VALUE rb_Array(VALUE object) { return call_core(classes.kernel, "Array", main_object, {object}); }
VALUE rb_Hash(VALUE object) { return call_core(classes.kernel, "Hash", main_object, {object}); }

VALUE rb_ivar_get(VALUE object, ID name) { return get_ivar_or_nil(object, variable_name(object, name)); }
VALUE rb_attr_get(VALUE object, ID name) { return rb_ivar_get(object, name); }
VALUE rb_ivar_defined(VALUE object, ID name) {
  return boolean(!get_ivar(object, variable_name(object, name)).is_undefined());
}
VALUE rb_ivar_set(VALUE object, ID name, VALUE value) {
  rb_check_frozen(object);
  set_ivar(object.as_cell(), variable_name(object, name), value);
  return value;
}
VALUE rb_iv_get(VALUE object, const char* name) { return rb_ivar_get(object, intern(name)); }
VALUE rb_iv_set(VALUE object, const char* name, VALUE value) { return rb_ivar_set(object, intern(name), value); }
VALUE rb_obj_instance_variables(VALUE object) { return ivar_names(object); }
VALUE rb_obj_remove_instance_variable(VALUE object, VALUE name) {
  return call_core(classes.kernel, "remove_instance_variable", object, {name});
}

// The hidden variables of the core classes are their own affair.
static Array* extension_variables(VALUE object) {
  return ivar_names(object, type_of(object) == T_OBJECT && !is_kind_of(object, classes.exception));
}
st_index_t rb_ivar_count(VALUE object) { return extension_variables(object)->size(); }

void rb_ivar_foreach(VALUE object, int (*visit)(ID, VALUE, st_data_t), st_data_t data) {
  if (Hash* class_variables = object.is<Module>() ? object.as<Module>()->class_variables.get() : nullptr) {
    for (Value name : class_variables->column(&Hash::Pair::key)->elements()) {
      if (visit(name.as_symbol(), rb_cvar_get(object, name.as_symbol()), data) == ST_STOP) return;
    }
  }
  for (Value name : extension_variables(object)->elements()) {
    if (visit(name.as_symbol(), get_ivar_or_nil(object, name.as_symbol()), data) == ST_STOP) break;
  }
}

void rb_copy_generic_ivar(VALUE copy, VALUE original) {
  rb_check_frozen(copy);
  for (Value name : ivar_names(original)->elements())
    set_ivar(copy.as_cell(), name.as_symbol(), get_ivar(original, name.as_symbol()));
}

void rb_free_generic_ivar(VALUE object) {
  for (Value name : ivar_names(object)->elements()) ok(remove_ivar(object.as_cell(), name.as_symbol()));
}

VALUE rb_marshal_dump(VALUE object, VALUE port) {
  VALUE marshal = rb_path2class("Marshal");
  return port.is_nil() ? call_method(marshal, "dump", {object}) : call_method(marshal, "dump", {object, port});
}
VALUE rb_marshal_load(VALUE source) { return call_method(rb_path2class("Marshal"), "load", {source}); }
