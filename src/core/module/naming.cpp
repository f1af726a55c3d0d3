// The names of modules.
#include "core/module/names.h"
#include "runtime/calls/builtin.h"
#include "runtime/modules/constants.h"
#include "runtime/values/hash.h"
#include "runtime/values/string.h"

namespace shinku {

static Value to_s(Module* self) {
  if (self->is_refinement()) {
    return format_message({"#<refinement:", TRY(inspect(self->attached)), "@",
                           TRY(inspect(get_ivar_or_nil(self, "refining_module"_sym))), ">"});
  }
  if (!self->is_singleton()) return copy_string(display_name(self));
  TRY(check_stack());
  Value object = self->attached;
  return format_message({"#<Class:", object.is<Module>() ? TRY(inspect(object)) : default_to_s(object), ">"});
}

static bool is_constant_path(String* name) {
  std::string_view rest = name->bytes();
  if (name->code_range() == CodeRange::broken) return false;
  if (rest.starts_with("::")) rest.remove_prefix(2);
  while (true) {
    size_t end = rest.find("::");
    if (kind_of_name(rest.substr(0, end), name->encoding()) != NameKind::constant) return false;
    if (end == std::string_view::npos) return true;
    rest.remove_prefix(end + 2);
  }
}

// Inner modules that were named after it follow. `renamed` stops cycles.
static void rename(Module* module, String* name, Hash* renamed) {
  renamed->store_identical(module, module);
  if (name) name->freeze();
  module->name.publish(module, name);
  if (!module->constants) return;
  for (auto [key, entry] : *module->constants.get()) {
    auto* inner = entry.as<Constant>()->value->try_as<Module>();
    if (!inner || inner->has(Module::permanent_name_flag) || !renamed->find_identical(inner).is_undefined()) continue;
    rename(inner, name ? constant_path(module, key.as_symbol()) : nullptr, renamed);
  }
}

static Value set_temporary_name(Module* self, Value name) {
  if (self->has(Module::permanent_name_flag)) return raise(classes.runtime_error, "can't change permanent name");
  String* text = name.is_nil() ? nullptr : copy_string(TRY(coerce_to_string(name)));
  if (text && text->size() == 0) return raise(classes.argument_error, "empty class/module name");
  if (text && is_constant_path(text)) {
    return raise(classes.argument_error, "the temporary name must not be a constant path to avoid confusion");
  }
  rename(self, text, new_identity_hash());
  return self;
}

BUILTINS {
  define_method(
      classes.module, "name", +[](Module* self) { return Value::cell_or_nil(self->name); });
  define_method(classes.module, "to_s", to_s);
  define_method(classes.module, "set_temporary_name", set_temporary_name);
}

}  // namespace shinku
