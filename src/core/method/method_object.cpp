#include "core/method/method_object.h"

#include <algorithm>

#include "core/gc/finalizers.h"
#include "core/module/copy.h"
#include "core/module/definition.h"
#include "core/module/scope.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/calls/tracing.h"
#include "runtime/hooks.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/string.h"

namespace shinku {

void MethodObject::trace(Tracer& tracer) {
  tracer.visit(method);
  tracer.visit(receiver);
  tracer.visit(origin);
}

bool have_same_body(const Method* left, const Method* right) {
  if (left->kind != right->kind) return false;
  switch (left->kind) {
    case MethodKind::builtin:
      return left->entry == right->entry && left->native == right->native &&
             left->payload.get() == right->payload.get();
    case MethodKind::block: {
      auto* one = left->payload->as<Block>();
      auto* other = right->payload->as<Block>();
      return one->code == other->code && one->env == other->env && one->self == other->self;
    }
    default:
      return left->payload.get() == right->payload.get() &&
             (left->is_core() || left->original_name == right->original_name);
  }
}

namespace {

MethodObject* new_method_object(Method* method, Value receiver, Module* origin) {
  auto* object = MethodObject::create(receiver.is_undefined() ? classes.unbound_method : classes.method);
  object->method.set(object, method);
  object->receiver.set(object, receiver);
  object->origin.set(object, origin);
  return object;
}

Value call_method_missing(Value* slots, CallInfo info, Cell* callee, Block* block) {
  Value name = static_cast<Method*>(callee)->payload;
  Value receiver = slots[0];
  return send(receiver, "method_missing"_sym, CallArguments{slots, info}.with_first(name), block);
}

// Stands for what respond_to_missing? promises.
Method* new_missing_method(Module* owner, Symbol name) {
  Method* method = new_marker_method(name, MethodKind::builtin);
  method->entry = call_method_missing;
  method->arity = -1;
  method->payload.set(method, name);
  method->owner.set(method, owner);
  method->defined_in.set(method, owner);
  return method;
}

template <bool OnlyPublic>
Value look_up(Module* origin, Value receiver, Symbol name) {
  Method* method = is_pinned(name) ? find_refined_method(origin, name, refining_scope(name)) : nullptr;
  if (!method && is_pinned(name) && origin->is_refinement()) method = find_method(origin->attached->as<Module>(), name);
  if (!method && !receiver.is_undefined() && find_method(origin, "respond_to_missing?"_sym) &&
      TRY(call(receiver, "respond_to_missing?"_sym, name, Value::boolean(!OnlyPublic))).is_truthy()) {
    method = new_missing_method(origin, Value(name).as_symbol());
  }
  if (!method) return raise_undefined_method(origin, name);
  if (OnlyPublic && method->visibility != Visibility::public_method) {
    return raise_name_error(classes.name_error, origin, name,
                            {"method '", name, "' for ", origin->is_class() ? "class '" : "module '", origin, "' is ",
                             method->visibility == Visibility::private_method ? "private" : "protected"});
  }
  MethodObject* object = new_method_object(method, receiver, origin);
  object->was_looked_up = true;
  return object;
}

template <bool OnlyPublic>
Value bound_method(Value self, LookupName name) {
  return look_up<OnlyPublic>(dispatch_class_of(self), self, name.symbol());
}
template <bool OnlyPublic>
Value instance_method(Module* self, LookupName name) {
  return look_up<OnlyPublic>(self, Value::undefined(), name.symbol());
}

Value singleton_method(Value self, LookupName given) {
  Symbol name = given.symbol();
  Module* klass = dispatch_class_of(self);
  bool is_own = klass->is_singleton() && klass->attached.get() == self;
  if (Method* method = is_own && is_pinned(name) ? find_method(klass, name) : nullptr) {
    Value owner = method->owner.get();
    if (klass->chain ? std::ranges::count(klass->chain->elements(), owner) > 0 : owner == Value(klass))
      return new_method_object(method, self, klass);
  }
  return raise_name_error(classes.name_error, self, name,
                          {"undefined singleton method '", name, "' for '", TRY(inspect(self)), "'"});
}

Value call_with_receiver(Method* method, Value receiver, CallArguments arguments, Block* block) {
  TRY(check_stack());
  arguments.slots[0] = receiver;
  return traces_builtins() ? invoke_traced(method, arguments, block) : invoke(method, receiver, arguments, block);
}

Value call_bound(MethodObject* object, CallArguments arguments, Block* block) {
  return call_with_receiver(object->method, object->receiver, arguments, block);
}

Value call_method(Value self, CallArguments arguments, Block* block) {
  return call_bound(self.as<MethodObject>(), arguments, block);
}

Value call_as_block(Value* slots, CallInfo info, Cell* callee, Block* block) {
  return call_bound(static_cast<Block*>(callee)->self.as<MethodObject>(), {slots, info}, block);
}
Executable method_block_code{{}, call_as_block};

Status check_bindable(const Method* method, Value receiver) {
  Module* owner = method->owner->is_refinement() ? method->owner->attached->as<Module>() : method->owner.get();
  if (!owner->is_class() || is_kind_of(receiver, owner)) return success;
  if (owner->is_singleton()) return raise(classes.type_error, "singleton method called for a different object");
  return raise(classes.type_error, "bind argument must be an instance of ", owner);
}

Value bind(MethodObject* self, Value receiver) {
  TRY(check_bindable(self->method, receiver));
  return new_method_object(self->method, receiver, dispatch_class_of(receiver));
}

Value bind_call(Value self, CallArguments arguments, Block* block) {
  if (arguments.positional_count() == 0) return raise_arity(0, 1, -1);
  Method* method = self.as<MethodObject>()->method;
  TRY(check_bindable(method, arguments.slots[1]));
  return call_with_receiver(method, arguments.slots[1], arguments.without_first(), block);
}

Value super_method(MethodObject* self) {
  Method* start = self->method;
  // For an alias of a superclass's method, CRuby goes on from the alias.
  if (self->was_looked_up && start->name != start->original_name && start->defined_in->is_class()) {
    start = copy_method(start);
    start->defined_in.set(start, start->owner);
  }
  Cref* scope = start->owner->is_refinement() ? refining_scope(start->name) : nullptr;
  Method* method = find_super_method(self->origin, start, scope);
  return method ? new_method_object(method, self->receiver, self->origin) : Value::nil();
}

Value equals(MethodObject* self, Value value) {
  auto* other = value.try_as<MethodObject>();
  return Value::boolean(
      other && dispatch_class_of(self) == dispatch_class_of(other) && self->receiver.get() == other->receiver.get() &&
      self->method->defined_in == other->method->defined_in && have_same_body(self->method, other->method));
}

Value hash(MethodObject* self) {
  const Method* method = self->method;
  Value body = method->function() ? Value(method->function()) : method->payload.get();
  uint64_t code = hash_combine(self->receiver->bits(), body.bits());
  return hash_to_value(hash_combine(code, reinterpret_cast<uintptr_t>(method->native)));
}

Value duplicate(MethodObject* self) {
  MethodObject* copy = new_method_object(self->method, self->receiver, self->origin);
  copy_ivars(self, copy);
  TRY(copy_finalizers(self, copy));
  return copy;
}

Value clone(MethodObject* self) {
  Value copy = TRY(duplicate(self));
  copy_singleton_class(self, copy.as_cell());
  if (self->is_frozen()) copy.as_cell()->freeze();
  return copy;
}

void define_shared_methods(Module* klass) {
  set_allocator(klass, nullptr);
  install_method(singleton_class_of_cell(klass), new_marker_method("new"_sym, MethodKind::undefined));
  define_method(
      klass, "name", +[](MethodObject* self) -> Value { return self->method->name; });
  define_method(
      klass, "original_name", +[](MethodObject* self) -> Value { return shown_original_name(self->method); });
  define_method(
      klass, "owner", +[](MethodObject* self) -> Value { return self->method->owner.get(); });
  define_method(
      klass, "arity", +[](MethodObject* self) { return Value::fixnum(arity_of(self->method)); });
  define_method(
      klass, "parameters", +[](MethodObject* self) -> Value { return parameters_of(self->method); });
  define_method(
      klass, "source_location", +[](MethodObject* self) { return source_location_of(self->method); });
  define_method(klass, "super_method", super_method);
  for (const char* name : {"==", "eql?"}) define_method(klass, name, equals);
  define_method(klass, "hash", hash);
  define_method(klass, "dup", duplicate);
  define_method(klass, "clone", clone);
}

}  // namespace

MethodObject* method_of_block(const Block* block) {
  return block->code == &method_block_code ? block->self.as<MethodObject>() : nullptr;
}

BUILTINS {
  Module* method = classes.method;
  define_shared_methods(method);
  define_shared_methods(classes.unbound_method);
  for (const char* name : {"call", "[]", "==="}) define_method(method, name, call_method);
  define_method(
      method, "receiver", +[](MethodObject* self) -> Value { return self->receiver; });
  define_method(
      method, "unbind",
      +[](MethodObject* self) -> Value { return new_method_object(self->method, Value::undefined(), self->origin); });
  define_method(
      method, "to_proc", +[](MethodObject* self) -> Value { return new_native_proc(&method_block_code, self, true); });
  define_method(classes.unbound_method, "bind", bind);
  define_method(classes.unbound_method, "bind_call", bind_call);
  define_method(classes.kernel, "method", bound_method<false>);
  define_method(classes.kernel, "public_method", bound_method<true>);
  define_method(classes.kernel, "singleton_method", singleton_method);
  define_method(classes.module, "instance_method", instance_method<false>);
  define_method(classes.module, "public_instance_method", instance_method<true>);
  define_primitive(
      "method_origin", +[](MethodObject* self) -> Value { return self->origin.get(); });
  define_primitive(
      "method_definer", +[](MethodObject* self) -> Value { return self->method->defined_in.get(); });
}

}  // namespace shinku
