// Module's methods that define, remove and hide methods.
#include "core/method/method_object.h"
#include "core/module/definition.h"
#include "core/module/names.h"
#include "core/module/scope.h"
#include "runtime/calls/builtin.h"
#include "runtime/values/array.h"
#include "runtime/values/string.h"

namespace shinku {

namespace {

Symbol join_name(Message parts, EncodingId encoding) { return intern(format_message(parts)->bytes(), encoding); }

Status define_attribute(Module* module, Symbol attribute, MethodKind kind, Array* defined) {
  EncodingId encoding = encoding_of(attribute);
  FrameView frame = calling_frame();
  bool is_core = !frame.function || frame.function->is_core();
  Symbol name = kind == MethodKind::attr_reader ? attribute : join_name({attribute, "="}, encoding);
  Method* method = new_attribute_method(name, kind, is_core ? attribute : join_name({"@", attribute}, encoding));
  if (!is_core) set_attribute_location(method, frame.function->unit->path, frame.line());
  if (Cref* scope = scope_defining_in(module)) {
    if (scope->has(Cref::module_function)) TRY(warn(WarningLevel::verbose, {"attribute accessor as module_function"}));
    method->visibility = scope->has(Cref::module_function) ? Visibility::private_method : scope->default_visibility;
  }
  defined->push(name);
  return add_method(module, method);
}

template <bool Reads, bool Writes>
Value define_attributes(Module* self, Rest names) {
  Array* defined = new_array();
  for (Value given : names) {
    Symbol name = TRY(coerce_to_symbol(given));
    if (kind_of_name(name) != NameKind::local && kind_of_name(name) != NameKind::constant) {
      return raise_name_error(classes.name_error, self, name, {"invalid attribute name '", name, "'"});
    }
    if (Reads) TRY(define_attribute(self, name, MethodKind::attr_reader, defined));
    if (Writes) TRY(define_attribute(self, name, MethodKind::attr_writer, defined));
  }
  return defined;
}

Value attr(Module* self, Rest names) {
  if (names.size() != 2 || !(names[1].is_true() || names[1].is_false()))
    return define_attributes<true, false>(self, names);
  TRY(warn(WarningLevel::deprecated, {"optional boolean argument is obsoleted"}));
  return (names[1].is_true() ? define_attributes<true, true> : define_attributes<true, false>)(self, {names.first(1)});
}

Result<Method*> method_from(Module* module, Symbol name, Optional<Value> body, Block* block) {
  if (!body && !block) return raise(classes.argument_error, "tried to create Proc object without a block");
  if (!body) return new_block_method(name, block);
  if (auto* proc = body->try_as<Proc>()) return new_block_method(name, proc->block);
  auto* object = body->try_as<MethodObject>();
  if (!object)
    return raise(classes.type_error, "wrong argument type ", class_of(*body), " (expected Proc/Method/UnboundMethod)");
  Module* owner = object->method->owner;
  if (!owner->is_class() || has_ancestor(module, owner)) return transplant_method(object->method, name);
  if (owner->is_singleton()) return raise(classes.type_error, "can't bind singleton method to a different class");
  return raise(classes.type_error, "bind argument must be a subclass of ", owner);
}

Value define_method_from(Module* self, ToSymbol name, Optional<Value> body, Block* block) {
  TRY(add_method_in_scope(scope_defining_in(self), self, TRY(method_from(self, name, body, block))));
  return name.value;
}

Value define_singleton_method_from(Value self, ToSymbol name, Optional<Value> body, Block* block) {
  Module* singleton = TRY(singleton_class_of(self));
  TRY(add_method(singleton, TRY(method_from(singleton, name, body, block))));
  return name.value;
}

Value add_alias(Module* self, ToSymbol new_name, ToSymbol old_name) {
  TRY(alias_method(self, new_name, old_name));
  return new_name.value;
}

template <Status (*Change)(Module*, Symbol)>
Value change_each(Module* self, Rest names) {
  for (Value name : names) TRY(Change(self, TRY(coerce_to_symbol(name))));
  return self;
}

Status set_visibilities(Module* module, Values names, Visibility visibility) {
  if (names.size() == 1) {
    if (Array* list = TRY(try_coerce_to_array(names[0]))) names = new_array(list->elements())->elements();
  }
  for (Value name : names) TRY(set_visibility(module, TRY(coerce_to_symbol(name)), visibility));
  return success;
}

Value set_default_visibility(Visibility visibility, bool module_function) {
  FrameView frame = calling_frame();
  if (!frame.function) return Value::nil();
  if (is_method_body(frame.context)) {
    TRY(warn(WarningLevel::always, {"calling ", current.frame->context->method->original_name,
                                    " without arguments inside a method may not have the intended effect"}));
  } else {
    frame.context->cref->default_visibility = visibility;
    frame.context->cref->set_flag(Cref::module_function, module_function);
  }
  return Value::nil();
}

Value as_given(Values names) { return names.size() == 1 ? names[0] : new_array(names); }

template <Visibility Level>
Value change_visibility(Module* self, Rest names) {
  if (names.empty()) return set_default_visibility(Level, false);
  TRY(set_visibilities(self, names, Level));
  return as_given(names);
}

template <Visibility Level>
Value change_singleton_visibility(Module* self, Rest names) {
  TRY(set_visibilities(singleton_class_of_cell(self), names, Level));
  return self;
}

Value module_function(Module* self, Rest names) {
  if (self->is_class()) return raise(classes.type_error, "module_function must be called for modules");
  if (names.empty()) return set_default_visibility(Visibility::private_method, true);
  for (Value given : names) {
    Symbol name = TRY(coerce_to_symbol(given));
    Method* own = own_method(self, name);
    bool is_own = own && own->kind != MethodKind::inherited && own->kind != MethodKind::undefined;
    Method* method = is_own ? own : TRY(method_to_change(self, name));
    method->set_flag(Method::aliased_flag);
    TRY(set_visibility(self, name, Visibility::private_method));
    TRY(add_method(singleton_class_of_cell(self), transplant_method(method, name)));
  }
  return as_given(names);
}

Value ruby2_keywords(Module* self, Rest names) {
  if (names.empty()) return raise_arity(0, 1, -1);
  TRY(check_mutable(self));
  for (Value given : names) {
    Symbol name = TRY(coerce_to_symbol(given));
    TRY(method_to_change(self, name));
    Method* method = own_method(self, name);
    const char* obstacle = nullptr;
    if (!method) {
      obstacle = "can only set in method defining module";
    } else if (!method->function() || (method->function()->is_core() && user_frame().function)) {
      obstacle = "method not defined in Ruby";
    } else if (!pass_keywords_through(method->function())) {
      obstacle = "method accepts keywords or post arguments or method does not accept argument splat";
    }
    if (!obstacle) continue;
    Value shown = is_ascii_compatible(encoding_of(name)) ? Value(name) : TRY(inspect(name));
    TRY(warn(WarningLevel::always, {"Skipping set of ruby2_keywords flag for ", shown, " (", obstacle, ")"}));
  }
  return Value::nil();
}

template <Value (*ModuleMethod)(Module*, Rest)>
Value at_top_level(Value, Rest names) {
  return ModuleMethod(TRY(definee_of_main()), names);
}

Value define_top_level_method(Value, ToSymbol name, Optional<Value> body, Block* block) {
  return define_method_from(TRY(definee_of_main()), name, body, block);
}

}  // namespace

BUILTINS {
  using enum Visibility;
  Module* module = classes.module;
  define_method(module, "attr", attr);
  define_method(module, "attr_reader", define_attributes<true, false>);
  define_method(module, "attr_writer", define_attributes<false, true>);
  define_method(module, "attr_accessor", define_attributes<true, true>);
  define_method(module, "define_method", define_method_from);
  define_method(classes.kernel, "define_singleton_method", define_singleton_method_from);
  define_method(module, "alias_method", add_alias);
  define_method(module, "remove_method", change_each<remove_method>);
  define_method(module, "undef_method", change_each<undefine_method>);
  define_private_method(module, "public", change_visibility<public_method>);
  define_private_method(module, "protected", change_visibility<protected_method>);
  define_private_method(module, "private", change_visibility<private_method>);
  define_private_method(module, "module_function", module_function);
  define_method(module, "public_class_method", change_singleton_visibility<public_method>);
  define_method(module, "private_class_method", change_singleton_visibility<private_method>);
  define_private_method(module, "ruby2_keywords", ruby2_keywords);

  Module* main = singleton_class_of_cell(main_object);
  define_private_method(main, "public", at_top_level<change_visibility<public_method>>);
  define_private_method(main, "private", at_top_level<change_visibility<private_method>>);
  define_private_method(main, "ruby2_keywords", at_top_level<ruby2_keywords>);
  define_private_method(main, "define_method", define_top_level_method);
}

}  // namespace shinku
