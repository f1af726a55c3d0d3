// Refinements: making them, and activating them in a lexical scope.
#include "core/module/definition.h"
#include "core/module/scope.h"
#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {

namespace {

Values list_in(Module* module, Symbol name) {
  auto* list = get_ivar(module, name).try_as<Array>();
  return list ? list->elements() : Values();
}

// It replaces the list, which a copy of the module may share.
void add_to_list(Module* module, Symbol name, Value element) {
  Array* list = new_array(list_in(module, name));
  list->push(element);
  set_ivar(module, name, list);
}

void activate(Hash* active, Value refinement) {
  Value target = refinement.as<Module>()->attached;
  Array* list = array_of(refinement);
  if (auto* earlier = active->find_identical(target).try_as<Array>()) {
    for (Value other : earlier->elements()) {
      if (other == refinement) return;
      list->push(other);
    }
  }
  active->store_identical(target, list);
}

Hash* copy_active(Cref* cref) { return cref->refinements ? copy_hash(cref->refinements) : new_identity_hash(); }

Module* refinement_of(Module* module, Module* target) {
  for (Value refinement : list_in(module, "refinements"_sym)) {
    if (refinement.as<Module>()->attached.get() == Value(target)) return refinement.as<Module>();
  }
  Module* refinement = allocate_module(classes.refinement, Module::refinement_flag);
  refinement->attached.set(refinement, target);
  set_ivar(refinement, "refining_module"_sym, module);
  add_to_list(module, "refinements"_sym, refinement);
  // Each refine block of a module sees all of its refinements, even later ones.
  for (Value active : list_in(module, "refine_scopes"_sym)) activate(active.as<Hash>(), refinement);
  return refinement;
}

Value refine(Module* self, Value target, Block* block) {
  if (!block) return raise(classes.argument_error, "no block given");
  if (block->proc || !block->function()) {
    return raise(classes.argument_error, "can't pass a Proc as a block to Module#refine");
  }
  if (!target.is<Module>())
    return raise(classes.type_error, "wrong argument type ", class_of(target), " (expected Class or Module)");
  Module* refinement = refinement_of(self, target.as<Module>());
  Hash* active = copy_active(block->context->cref);
  for (Value sibling : list_in(self, "refinements"_sym)) activate(active, sibling);
  add_to_list(self, "refine_scopes"_sym, active);
  Cref* scope = new_cref(nullptr, refinement);
  scope->set_flag(Cref::from_block_eval);
  scope->refinements.set(scope, active);
  Value slot = refinement;
  TRY(call_block_under(block, refinement, scope, {&slot, {0}}));
  return refinement;
}

// The scope is replaced, so that the methods defined in it so far stay as they are.
Status use_in(Context* context, Value value) {
  auto* module = value.try_as<Module>();
  if (!module || module->is_class()) return raise_wrong_type(value, "Module");
  if (module->is_refinement()) return raise(classes.argument_error, "refinement module is not allowed");
  Hash* active = copy_active(context->cref);
  Values ancestors = ancestors_of(module)->elements();
  for (size_t index = ancestors.size(); index-- > 0;) {
    for (Value refinement : list_in(ancestors[index].as<Module>(), "refinements"_sym)) activate(active, refinement);
  }
  Cref* cref = copy_cref(context->cref);
  cref->refinements.publish(cref, active);
  context->cref.set(context, cref);
  return success;
}

Value use_in_module(Module* self, Value module, Block* block) {
  FrameView frame = calling_frame();
  if (!frame.function || is_method_body(frame.context))
    return raise(classes.runtime_error, "Module#using is not permitted in methods");
  if (frame.self != Value(self)) return raise(classes.runtime_error, "Module#using is not called on self");
  if (block && module.is<Module>()) return raise(classes.runtime_error, "Module#using is not permitted in blocks");
  TRY(use_in(frame.context, module));
  return self;
}

Value use_at_top_level(Value self, Value module) {
  FrameView frame = calling_frame();
  Cref* cref = frame.function ? frame.context->cref.get() : nullptr;
  if (!cref || frame.context->method || (cref->parent && !cref->has(wrapping_cref_flag))) {
    return raise(classes.runtime_error, "main.using is permitted only at toplevel");
  }
  TRY(use_in(frame.context, module));
  return self;
}

Value used_refinements(Value) {
  Array* used = new_array();
  FrameView frame = user_frame();
  for (Cref* cref = frame.function ? frame.context->cref.get() : nullptr; cref; cref = cref->parent) {
    if (!cref->refinements) continue;
    for (auto [target, list] : *cref->refinements.get()) used->append(list.as<Array>()->elements());
  }
  return used;
}

Status import_method(Module* refinement, Module* source, Method* method, Cref* scope) {
  if (method->kind != MethodKind::ruby || method->is_core()) {
    return raise(classes.argument_error, "Can't import method which is not defined with Ruby code: ", source, "#",
                 method->name);
  }
  Method* copy = transplant_method(method, method->name);
  Cref* cref = copy_cref(method->cref);
  cref->refinements.publish(cref, scope->refinements);
  copy->cref.set(copy, cref);
  copy->visibility = method->visibility;
  return add_method(refinement, copy);
}

Value import_methods(Module* self, Rest modules) {
  for (Value module : modules) {
    if (!module.is<Module>() || module.as<Module>()->is_class()) return raise_wrong_type(module, "Module");
    if (!module.as<Module>()->chain) continue;
    TRY(warn(WarningLevel::always,
             {module, " has ancestors, but Refinement#import_methods doesn't import their methods"}));
  }
  for (Value module : modules) {
    Hash* methods = module.as<Module>()->methods;
    if (!methods) continue;
    for (auto [name, method] : *methods)
      TRY(import_method(self, module.as<Module>(), method.as<Method>(), calling_cref()));
  }
  return self;
}

}  // namespace

BUILTINS {
  define_private_method(classes.module, "refine", refine);
  define_private_method(classes.module, "using", use_in_module);
  define_private_method(singleton_class_of_cell(main_object), "using", use_at_top_level);
  define_method(
      classes.module, "refinements",
      +[](Module* self) -> Value { return new_array(list_in(self, "refinements"_sym)); });
  define_singleton_method(classes.module, "used_refinements", used_refinements);
  define_method(
      classes.refinement, "target",
      +[](Module* self) { return self->is_refinement() ? self->attached.get() : Value::nil(); });
  define_private_method(classes.refinement, "import_methods", import_methods);
}

}  // namespace shinku
