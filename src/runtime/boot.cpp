#include "runtime/boot.h"

#include <vector>

#include "heap/collector.h"
#include "runtime/calls/builtin.h"
#include "runtime/modules/module_links.h"
#include "runtime/modules/variables.h"
#include "runtime/objects/layout.h"
#include "runtime/values/integer.h"
#include "runtime/values/string.h"

namespace shinku {

bool is_booting = true;
bool has_booted;
std::span<char*> process_arguments;

namespace {

BuiltinsRegistration* registrations;
std::vector<void*>& global_roots = *new std::vector<void*>;

void trace_globals(Tracer& tracer) {
  tracer.visit_words(&classes, sizeof classes / sizeof(Module*));
  tracer.visit(main_object);
  tracer.visit(hidden_class);
  for (void* root : global_roots) tracer.visit_words(root, 1);
}

struct BuiltinClass {
  Module* BuiltinClasses::*member;
  const char* name;
  Module* BuiltinClasses::*superclass;  // Null for a module.
  Module* BuiltinClasses::*outer;
};
constexpr BuiltinClass builtin_classes[] = {
#define CLASS(member, name, superclass, outer) \
  {&BuiltinClasses::member, name, &BuiltinClasses::superclass, &BuiltinClasses::outer},
#define MODULE(member, name, outer) {&BuiltinClasses::member, name, nullptr, &BuiltinClasses::outer},
#include "runtime/classes.def"
};

// Making a class takes Arrays and Hashes, so all exist, with their shapes, before any is linked.
void allocate_classes() {
  for (const BuiltinClass& each : builtin_classes) {
    classes.*each.member = allocate_module(nullptr, each.superclass ? Module::class_flag : Module::initialized_flag);
  }
  for (auto [shape_id, klass] : {std::pair{shapes::fixnum, classes.integer},
                                 {shapes::bignum, classes.integer},
                                 {shapes::floating, classes.float_class},
                                 {shapes::symbol, classes.symbol},
                                 {shapes::nil, classes.nil_class},
                                 {shapes::true_value, classes.true_class},
                                 {shapes::false_value, classes.false_class},
                                 {shapes::string, classes.string},
                                 {shapes::array, classes.array},
                                 {shapes::hash, classes.hash},
                                 {shapes::proc, classes.proc}}) {
    assign_shape(shape_id, klass);
  }
  for (const BuiltinClass& each : builtin_classes) {
    change_shape(classes.*each.member, bare_shape_id(each.superclass ? classes.class_class : classes.module));
  }
}

void link_classes() {
  classes.basic_object->allocator = allocate_object;
  classes.class_class->depth = 3;  // The metaclasses of its superclasses descend from it before it is linked.
  for (const BuiltinClass& each : builtin_classes) {
    if (each.superclass) initialize_class(classes.*each.member, classes.*each.superclass);
  }
  for (const BuiltinClass& each : builtin_classes) {
    Module* module = classes.*each.member;
    if (Module* outer = classes.*each.outer) {
      define_constant(outer, each.name, module);
    } else {
      module->name.set(module, deduplicate(new_string(each.name)));
    }
  }
  define_constant(classes.basic_object, "BasicObject", classes.basic_object);
  include_module(classes.object, classes.kernel);
  for (Module* klass : {classes.numeric, classes.string, classes.symbol, classes.time}) {
    include_module(klass, classes.comparable);
  }
  for (Module* klass : {classes.array, classes.hash, classes.range, classes.struct_class, classes.set,
                        classes.enumerator, classes.io}) {
    include_module(klass, classes.enumerable);
  }
}

}  // namespace

void add_root(void* value_or_pointer) {
  RuntimeLock lock;
  global_roots.push_back(value_or_pointer);
}

BuiltinsRegistration::BuiltinsRegistration(void (*define)()) : define(define), next(registrations) {
  registrations = this;
}

void boot_runtime() {
  initialize_symbols();
  initialize_integers();
  heap::add_roots(trace_globals);
  initialize_module_links();
  allocate_classes();
  link_classes();
  hidden_class = new_module();
  main_object = allocate_object(classes.object).as<Object>();
  for (BuiltinsRegistration* each = registrations; each; each = each->next) each->define();
}

}  // namespace shinku
