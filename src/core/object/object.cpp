// What every object has: identity, a class, instance variables and copies.
#include "core/gc/finalizers.h"
#include "core/hash/hash.h"
#include "core/module/copy.h"
#include "core/module/definition.h"
#include "core/module/names.h"
#include "core/string/text.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/calls/inlined_builtin.h"
#include "runtime/calls/tracing.h"
#include "runtime/errors/message_text.h"
#include "runtime/modules/call_record.h"
#include "runtime/objects/recursion.h"
#include "runtime/threads/ractor.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/string.h"

namespace shinku {

namespace {

Value is_identical(Value self, Value other) { return Value::boolean(self == other); }
Value is_unequal(Value self, Value other) {
  CallRecord* record = record_for_class(dispatch_class_of(self), "=="_sym);
  if (traces_builtins()) return Value::boolean(!TRY(call(self, "=="_sym, other)).is_truthy());
  if (record->shortcut == Shortcut::identical) return Value::boolean(self != other);
  TRY(check_stack());
  Value slots[] = {self, other};
  Value equal = record->method ? (*record->entry)(slots, {1}, record->method, nullptr) : call(self, "=="_sym, other);
  return Value::boolean(!TRY(equal).is_truthy());
}
Value case_equals(Value self, Value other) { return Value::boolean(TRY(values_equal(self, other))); }
Value compare(Value self, Value other) { return TRY(values_equal(self, other)) ? Value::fixnum(0) : Value::nil(); }
Value mismatches(Value self, Value other) { return Value::boolean(!TRY(call(self, "=~"_sym, other)).is_truthy()); }

Unwind raise_not_a_module() { return raise(classes.type_error, "class or module required"); }

Value is_a(Value self, Value module) {
  return module.is<Module>() ? Value::boolean(is_kind_of(self, module.as<Module>())) : raise_not_a_module();
}

Value is_instance_of(Value self, Value klass) {
  return klass.is<Module>() ? Value::boolean(class_of(self) == klass.as<Module>()) : raise_not_a_module();
}

Result<LookupName> ivar_name(Value self, Value name) {
  return coerce_to_lookup_name_of(name, NameKind::instance_variable, self);
}

Value instance_variable_get(Value self, Value given_name) {
  Symbol name = TRY(ivar_name(self, given_name)).identifier();
  return name ? get_ivar_checked(self, name) : Value::nil();
}

Value is_instance_variable_defined(Value self, Value given_name) {
  Symbol name = TRY(ivar_name(self, given_name)).identifier();
  return Value::boolean(name && !get_ivar(self, name).is_undefined());
}

Value instance_variable_set(Value self, Value given_name, Value value) {
  Symbol name = TRY(coerce_to_name(given_name, NameKind::instance_variable, self));
  TRY(check_mutable(self));
  TRY(check_ivar_write(self, name));
  set_ivar(self.as_cell(), name, value);
  return value;
}

Value remove_instance_variable(Value self, Value given_name) {
  Symbol name = TRY(ivar_name(self, given_name)).symbol();
  TRY(check_mutable(self));
  TRY(check_ivar_write(self, name));
  Value value = is_pinned(name) ? remove_ivar(self.as_cell(), name) : Value::undefined();
  if (!value.is_undefined()) return value;
  return raise_name_error(classes.name_error, self, name, {"instance variable ", name, " not defined"});
}

Result<Array*> variables_to_inspect(Value self) {
  Array* names = ivar_names(self);
  Value choice = TRY(call_if_possible(self, "instance_variables_to_inspect"_sym));
  if (choice.is_undefined() || choice.is_nil()) return names;
  if (!choice.is<Array>()) {
    return raise(classes.type_error,
                 "Expected #instance_variables_to_inspect to return an Array or nil, but it returned ",
                 class_of(choice));
  }
  return TRY(call(names, "&"_sym, choice)).as<Array>();
}

Value inspect_object(Value self) {
  TRY(check_stack());
  Array* names = TRY(variables_to_inspect(self));
  String* text = default_to_s(self);
  if (names->size() == 0) return text;
  text->resize(text->size() - 1);
  RecursionGuard guard("inspect"_sym, self);
  if (guard.is_recursive()) {
    text->append(" ...>");
    return text;
  }
  for (size_t index = 0; index < names->size(); index++) {
    Value name = names->at(index);
    String* value = TRY(inspect(get_ivar_or_nil(self, name.as_symbol())));
    text->append(index == 0 ? " " : ", ");
    TRY(append_string(text, TRY(joinable_text(symbol_to_string(name.as_symbol()), text))));
    text->append("=");
    TRY(append_string(text, value));
  }
  text->append(">");
  return text;
}

bool is_uncopyable(Value value) { return !value.is_cell() || value.is_float() || value.is_integer(); }

Result<Cell*> allocate_copy(Value original) {
  Cell* copy = TRY(allocate_instance(class_of(original))).as_cell();
  copy_ivars(original.as_cell(), copy);
  if (original.is<Module>()) TRY(copy_module(original.as<Module>(), static_cast<Module*>(copy)));
  TRY(copy_finalizers(original.as_cell(), copy));
  return copy;
}

// A long Array lends its elements, which may invalidate the compiled code that calls this.
Value copy_plain_collection(Value self) {
  if (self.is<String>() || has_finalizers(self.as_cell())) return Value::undefined();
  if (auto* hash = self.try_as<Hash>()) return duplicate_hash(hash);
  return self.as<Array>()->size() < Array::least_borrowed_size ? copy_array(self.as<Array>()) : Value::undefined();
}

Value dup(Value self) {
  if (is_uncopyable(self)) return self;
  Cell* copy = TRY(allocate_copy(self));
  auto is_kernels = [klass = dispatch_class_of(copy)](Symbol name) {
    Method* method = record_for_class(klass, name)->method;
    return method && method->is_core() && method->defined_in == classes.kernel && method->original_name == name;
  };
  bool has_nothing_to_do = is_kernels("initialize_dup"_sym) && is_kernels("initialize_copy"_sym);
  if (!has_nothing_to_do) TRY(call(copy, "initialize_dup"_sym, self));
  return copy;
}

// true, false or nil.
Value freeze_option(Hash* keywords) {
  Value freeze;
  TRY(take_keywords(keywords, {"freeze"_sym}, &freeze));
  if (freeze.is_undefined()) return Value::nil();
  if (freeze.is_nil() || freeze.is_true() || freeze.is_false()) return freeze;
  return raise(classes.argument_error, "unexpected value for freeze: ", class_of(freeze));
}

Value clone(Value self, Keywords keywords) {
  Value freeze = TRY(freeze_option(keywords));
  if (is_uncopyable(self)) {
    return freeze.is_false() ? raise(classes.argument_error, "can't unfreeze ", class_of(self)) : self;
  }
  Cell* copy = TRY(allocate_copy(self));
  if (!self.is<Module>()) copy_singleton_class(self.as_cell(), copy);
  Value slots[] = {copy, self, freeze, freeze.is_nil() ? freeze : array_of("freeze"_sym)};
  TRY(send(copy, "initialize_clone"_sym, {slots, {freeze.is_nil() ? 1 : 2 | CallInfo::keyword_names}}));
  if (freeze.is_true() || (freeze.is_nil() && self.is_frozen())) freeze_with_singleton_class(copy);
  if (freeze.is_nil() && self.is<String>()) copy->set_mark(self.as_cell()->marks & String::chilled_marks);
  return copy;
}

Value initialize_copy(Value self, Value original) {
  if (self == original) return self;
  TRY(check_mutable(self));
  if (class_of(self) == class_of(original)) return self;
  return raise(classes.type_error, "initialize_copy should take same class object");
}

Value initialize_dup(Value self, Value original) {
  TRY(call(self, "initialize_copy"_sym, original));
  return self;
}

Value initialize_clone(Value self, Value original, Keywords keywords) {
  TRY(freeze_option(keywords));
  return initialize_dup(self, original);
}

Value give_nil(Value) { return Value::nil(); }

// The encoding that most of CRuby's `inspect` methods give.
Value binary_if_ascii(String* text) {
  if (text->is_ascii()) text->set_encoding(EncodingId::binary);
  return text;
}

}  // namespace

Value clone_object(Value object) { return clone(object, Keywords{{nullptr}}); }

static Value is_frozen(Value self) { return Value::boolean(self.is_frozen()); }
static Value class_of_object(Value self) { return class_of(self); }

BUILTINS {
  Module* basic_object = classes.basic_object;
  define_private_method(basic_object, "initialize", give_nil, {Intrinsic::do_nothing});
  for (const char* name : {"==", "equal?"}) define_method(basic_object, name, is_identical, {Intrinsic::identical});
  define_method(basic_object, "!=", inlined<is_unequal>(), {Intrinsic::not_equal});
  define_method(basic_object, "!", +[](Value self) { return Value::boolean(!self.is_truthy()); },
                {Intrinsic::logical_not});

  Module* kernel = classes.kernel;
  define_method(kernel, "eql?", is_identical, {Intrinsic::identical});
  define_method(kernel, "===", case_equals);
  define_method(kernel, "<=>", compare);
  define_method(kernel, "!~", mismatches);
  define_method(kernel, "hash", builtin_hash);
  define_method(kernel, "nil?", +[](Value) { return Value::boolean(false); }, {Intrinsic::is_nil});
  define_method(classes.nil_class, "nil?", +[](Value) { return Value::boolean(true); }, {Intrinsic::is_nil});
  const BuiltinTraits frozen_traits{Intrinsic::is_frozen, reads(is_frozen), types::boolean};
  define_method(kernel, "frozen?", is_frozen, frozen_traits);
  define_primitive("frozen?", is_frozen, frozen_traits);
  const BuiltinTraits class_traits{.intrinsic = Intrinsic::class_of, .result = types::object};
  define_method(kernel, "class", class_of_object, class_traits);
  define_primitive("class_of", class_of_object, class_traits);
  define_method(
      kernel, "singleton_class", +[](Value self) -> Value { return TRY(exposed_singleton_class_of(self)); });
  for (const char* name : {"is_a?", "kind_of?"}) define_method(kernel, name, inlined<is_a>(), {Intrinsic::is_kind_of});
  define_method(kernel, "instance_of?", is_instance_of, {Intrinsic::is_instance_of});
  define_method(
      kernel, "to_s", +[](Value self) -> Value { return default_to_s(self); });
  define_method(kernel, "inspect", inspect_object);
  define_private_method(kernel, "instance_variables_to_inspect", give_nil);
  define_primitive("binary_if_ascii", binary_if_ascii);

  define_method(
      kernel, "instance_variables", +[](Value self) -> Value { return ivar_names(self); });
  define_method(kernel, "instance_variable_get", instance_variable_get, {Intrinsic::get_ivar});
  define_method(kernel, "instance_variable_set", instance_variable_set, {Intrinsic::set_ivar});
  define_method(kernel, "instance_variable_defined?", is_instance_variable_defined, {Intrinsic::has_ivar});
  define_method(kernel, "remove_instance_variable", remove_instance_variable);

  define_method(kernel, "dup", dup, {Intrinsic::duplicate, reads(copy_plain_collection).or_declines()});
  define_primitive("dup", dup);
  define_method(kernel, "clone", clone);
  define_private_method(kernel, "initialize_copy", initialize_copy);
  define_private_method(kernel, "initialize_dup", initialize_dup);
  define_private_method(kernel, "initialize_clone", initialize_clone);
}

}  // namespace shinku
