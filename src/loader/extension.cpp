#include "loader/extension.h"

#include "loader/core_image.h"
#include "runtime/boot.h"
#include "runtime/calls/builtin.h"
#include "runtime/modules/variables.h"
#include "runtime/values/string.h"

namespace shinku {

static ExtensionRegistration* extensions = nullptr;

ExtensionRegistration::ExtensionRegistration(std::string_view name, Status (*define)())
    : name(name), define(define), next(extensions) {
  extensions = this;
}

static Result<Module*> open(Module* outer, std::string_view name, bool is_class) {
  Constant* constant = own_constant(outer, intern(name));
  if (constant && !constant->value->is_undefined()) {
    auto* module = constant->value->try_as<Module>();
    if (module && module->is_class() == is_class) return module;
    return raise(classes.type_error, name, is_class ? " is not a class (" : " is not a module (",
                 class_of(constant->value), ")");
  }
  Module* module = is_class ? new_class(classes.object) : new_module();
  TRY(assign_constant(outer, intern(name), module));
  return module;
}

Result<Module*> open_extension_class(Module* outer, std::string_view name) { return open(outer, name, true); }
Result<Module*> open_extension_module(Module* outer, std::string_view name) { return open(outer, name, false); }

static ExtensionRegistration* find_extension(String* name) {
  ExtensionRegistration* extension = extensions;
  while (extension && extension->name != name->bytes()) extension = extension->next;
  return extension;
}

static std::string ruby_half_of(String* name) { return "stdlib/" + std::string(name->bytes()); }

static Value has_extension(String* name) {
  return Value::boolean(find_extension(name) || has_deferred_file(ruby_half_of(name)));
}

static Status define_both_halves(String* name) {
  if (ExtensionRegistration* extension = find_extension(name)) TRY(extension->define());
  return run_deferred_file(ruby_half_of(name));
}

// What it defines counts as the core library's own.
static Value load_extension(String* name) {
  is_booting = true;
  Status status = define_both_halves(name);
  is_booting = false;
  TRY(status);
  return Value::nil();
}

BUILTINS {
  define_primitive("extension?", has_extension);
  define_primitive("load_extension", load_extension);
}

}  // namespace shinku
