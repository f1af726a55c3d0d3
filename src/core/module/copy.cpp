#include "core/module/copy.h"

#include "core/module/definition.h"
#include "core/module/scope.h"
#include "runtime/calls/builtin.h"
#include "runtime/modules/variables.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {

// A copied method looks for constants and class variables in the copy, even if it was defined in a block.
static Cref* rebase(Cref* cref, Module* original, Module* copy) {
  if (!cref) return nullptr;
  Cref* parent = cref->module == original ? cref->parent.get() : rebase(cref->parent, original, copy);
  if (cref->module != original && parent == cref->parent) return cref;
  Cref* rebased = copy_cref(cref);
  rebased->parent.set(rebased, parent);
  if (cref->module != original) return rebased;
  rebased->module.set(rebased, copy);
  rebased->set_flag(Cref::from_block_eval, false);
  return rebased;
}

static void copy_methods(Module* original, Module* copy) {
  if (!original->methods) return;
  for (auto [name, entry] : *original->methods.get()) {
    Method* method = copy_method(entry.as<Method>());
    if (method->defined_in == original) method->defined_in.set(method, nullptr);
    if (method->kind == MethodKind::ruby) method->cref.set(method, rebase(method->cref, original, copy));
    install_method(copy, method);
  }
}

static void copy_constants(Module* original, Module* copy) {
  if (!original->constants) return;
  copy->constants.set(copy, new_runtime_table());
  for (auto [name, entry] : *original->constants.get()) {
    auto* source = entry.as<Constant>();
    auto* constant = heap::allocate<Constant>(CellType::constant);
    constant->flags = source->flags;
    constant->value.set(constant, source->value);
    constant->autoload.set(constant, source->autoload);
    constant->path.set(constant, source->path);
    constant->line = source->line;
    copy->constants->store_identical(name, constant);
    invalidate_constant(name.as_symbol());
  }
}

static void copy_mixins(Module* original, Module* copy) {
  if (!original->chain) return;
  bool is_included = true;
  Values chain = original->chain->elements();
  for (size_t index = chain.size(); index-- > 0;) {
    auto* module = chain[index].as<Module>();
    if (module == original) {
      is_included = false;
    } else {
      (is_included ? include_module : prepend_module)(copy, module);
    }
  }
}

static void copy_contents(Module* original, Module* copy) {
  copy_methods(original, copy);
  copy_constants(original, copy);
  copy_mixins(original, copy);
  if (original->class_variables) copy->class_variables.set(copy, copy_hash(original->class_variables));
}

void copy_singleton_class(Cell* original, Cell* copy) {
  Module* source = dispatch_class_of(original);
  if (!source->is_singleton() || source->attached.get() != Value(original)) return;
  Module* target = singleton_class_of_cell(copy);
  copy_contents(source, target);
  copy_ivars(source, target);
  copy_singleton_class(source, target);
}

void freeze_with_singleton_class(Cell* object) {
  freeze_object(object);
  Module* klass = dispatch_class_of(object);
  if (klass->is_singleton() && klass->attached.get() == Value(object)) freeze_object(klass);
}

Status copy_module(Module* original, Module* copy) {
  if (copy->is_class()) {
    if (original == classes.basic_object) return raise(classes.type_error, "can't copy the root class");
    if (copy->superclass || copy == classes.basic_object) return raise(classes.type_error, "already initialized class");
    if (original->is_singleton()) return raise(classes.type_error, "can't copy singleton class");
    if (!original->superclass) return success;
    initialize_class(copy, original->superclass);
    copy->allocator = original->allocator;
    copy->reserved_slots = original->reserved_slots;
  }
  copy_contents(original, copy);
  copy_singleton_class(original, copy);
  if (!copy->methods) return success;
  for (Value name : copy->methods->column(&Hash::Pair::key)->elements()) TRY(announce_added(copy, name.as_symbol()));
  return success;
}

}  // namespace shinku
