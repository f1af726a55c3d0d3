// Searching the ancestors for a method. call_record.h caches the results.
#include "runtime/modules/call_record.h"
#include "runtime/modules/module.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/symbol.h"

namespace shinku {

namespace {

// Steps through the methods that one name has for instances of a module, from the first to be called.
class Search {
 public:
  Search(Module* module, Symbol name, Cref* cref) : module_(module), name_(name) {
    if (cref && has_fact(name, NameFact::refined)) refinements_ = cref->refinements;
  }

  // Passes over everything up to and including this method's module.
  void start_after(const Method* method) {
    skipped_ = method->defined_in;
    skipped_occurrences_ = method->occurrence + 1;
    // A module's method can be bound to any object.
    Module* position = skipped_->is_refinement() ? skipped_->attached->as<Module>() : skipped_;
    if (!has_ancestor(module_, position)) skipped_ = nullptr;
  }

  Method* run() {
    for (Module* host = module_; host; host = host->superclass) {
      // A class's refinements come before what is prepended to it.
      if (try_refinements_of(host)) return result_;
      Value alone = host;
      for (const Value& entry : host->chain ? host->chain->elements() : Values(&alone, 1)) {
        auto* ancestor = entry.as<Module>();
        if ((ancestor != host && try_refinements_of(ancestor)) || try_module(ancestor)) return result_;
      }
    }
    // A module's methods may call Object's.
    if (restriction_ && !module_->is_class()) {
      Method* inherited = search_method(classes.object, name_);
      if (inherited) return finish(inherited, 0);
    }
    return nullptr;
  }

 private:
  bool try_refinements_of(Module* module) {
    auto* active = refinements_ ? refinements_->find_identical(module).try_as<Array>() : nullptr;
    for (Value refinement : active ? active->elements() : Values()) {
      for (Module* part : Ancestors(refinement.as<Module>())) {
        if (try_module(part)) return true;
      }
    }
    if (skipped_ && skipped_->is_refinement() && skipped_->attached.get() == module) skipped_ = nullptr;
    return false;
  }

  bool try_module(Module* module) {
    Method* method = own_method(module, name_);
    if (skipped_) {
      if (method) pass_over(module);
      if (module == skipped_ && --skipped_occurrences_ == 0) skipped_ = nullptr;
      return false;
    }
    if (!method) return false;
    if (method->kind == MethodKind::inherited) {
      if (!restriction_) restriction_ = method;
      return false;
    }
    uint8_t occurrence = 0;
    for (Value passed : passed_ ? passed_->elements() : Values()) occurrence += passed == module ? 1 : 0;
    result_ = method->kind == MethodKind::undefined ? nullptr : finish(method, occurrence);
    return true;
  }

  void pass_over(Module* module) {
    if (module->is_class()) return;  // Only a module can come twice.
    if (!passed_) passed_ = new_array();
    passed_->push(module);
  }

  Method* finish(Method* method, uint8_t occurrence) {
    if (!restriction_ && occurrence == 0) return method;
    Method* copy = copy_method(method);
    if (method->defined_in == method->owner) copy->occurrence = occurrence;
    if (restriction_) {
      copy->visibility = restriction_->visibility;
      copy->owner.set(copy, restriction_->owner);
    }
    return copy;
  }

  Module* module_;
  Symbol name_;
  Hash* refinements_ = nullptr;
  Module* skipped_ = nullptr;
  int skipped_occurrences_ = 0;
  Array* passed_ = nullptr;
  Method* restriction_ = nullptr;
  Method* result_ = nullptr;
};

}  // namespace

Method* own_method(Module* module, Symbol name) {
  return module->methods ? module->methods->find_identical(name).try_as<Method>() : nullptr;
}

Method* search_method(Module* module, Symbol name, const Method* after) {
  Search search(module, name, nullptr);
  if (after) search.start_after(after);
  return search.run();
}

Method* find_method(Module* module, Symbol name) { return record_for_class(module, name)->method; }

Method* find_refined_method(Module* module, Symbol name, Cref* cref) {
  CallRecord* record = record_for_class(module, name);
  return record->is_refined && cref && cref->refinements ? Search(module, name, cref).run() : record->method;
}

Method* find_super_method(Module* klass, const Method* current, Cref* cref) {
  if (!current->defined_in) return nullptr;
  Search search(klass, current->original_name, cref);
  search.start_after(current);
  return search.run();
}

bool has_core_method(Value receiver, Symbol name) {
  Method* method = find_method(dispatch_class_of(receiver), name);
  return method && method->is_core();
}

}  // namespace shinku
