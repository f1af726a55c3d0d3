// The running program: its arguments, its name, its version, and the globals that the loader keeps.
#include <unistd.h>

#include <climits>
#include <cstring>

#include "core/system/system_call.h"
#include "program/identity.h"
#include "runtime/boot.h"
#include "runtime/errors/warnings.h"
#include "runtime/threads/ractor.h"
#include "runtime/values/array.h"
#include "system/packed_files.h"

namespace shinku {

static Array* arguments_at_start;

static Value command_line(Value /*self*/) { return new_array(arguments_at_start->elements()); }

// The parent of the executable's folder.
static Value installation_folder(Value /*self*/) {
  if (packed::is_present()) return new_external_string(packed::root);
  char path[PATH_MAX];
  std::string_view folder(path, std::max<ssize_t>(readlink("/proc/self/exe", path, sizeof path), 0));
  for (int level = 0; level < 2; level++) folder = folder.substr(0, folder.rfind('/'));
  return new_external_string(folder);
}

// ps shows the memory of the arguments, which lie one after another.
static Value set_title(ToStr title) {
  static const size_t room = strchr(process_arguments.back(), '\0') - process_arguments.front();
  const char* text = TRY(to_c_string(title.value()));
  strncpy(process_arguments.front(), text, room);
  return title.value();
}

static Status set_program_name(Global* global, Value name) {
  String* copy = copy_string(TRY(coerce_to_string(name)));
  TRY(set_title({{copy}}));
  copy->freeze();
  global->value.set(global, copy);
  return success;
}

// For those that are read-only or have effects.
static Value initialize_global(ToSymbol name, Value value) {
  Global* global = global_named(name);
  claim(global, Access::write);
  global->value.set(global, value);
  return value;
}

static Value assign_global(ToSymbol name, Value value) {
  TRY(write_global(global_named(name), value));
  return value;
}

static Value exit_now(ToInt status) { _exit(static_cast<int>(status)); }

static Value set_current_error(Value error) { return current.error = error; }

static Value get_debug(Global* global) { return other_ractor() ? other_ractor()->debug : global->value; }

static Status set_debug(Global* global, Value value) {
  if (!other_ractor()) traces_exceptions = value.is_truthy();
  other_ractor() ? void(other_ractor()->debug = Value::boolean(value.is_truthy())) : global->value.set(global, value);
  return success;
}

static void define_version() {
  Module* ruby = define_module(classes.object, "Ruby");
  auto define = [&](std::string_view name, Value value) {
    define_constant(classes.object, name, value);
    define_constant(ruby, name.substr(strlen("RUBY_")), value);
  };
  auto text = [](std::string_view bytes) { return deduplicate(new_borrowed_string(bytes, EncodingId::us_ascii)); };
  define("RUBY_VERSION", text(LANGUAGE_VERSION));
  define("RUBY_PATCHLEVEL", Value::fixnum(0));
  define("RUBY_RELEASE_DATE", text(RELEASE_DATE));
  define("RUBY_REVISION", text(ENGINE_VERSION));
  // Gems choose their code by these two, and that for CRuby is what suits us.
  define("RUBY_ENGINE", text("ruby"));
  define("RUBY_ENGINE_VERSION", text(LANGUAGE_VERSION));
  define("RUBY_PLATFORM", text(PLATFORM));
  define("RUBY_COPYRIGHT", text(COPYRIGHT));
  define("RUBY_DESCRIPTION", text(DESCRIPTION));
}

BUILTINS {
  add_root(&arguments_at_start);
  arguments_at_start = new_array(process_arguments.size());
  for (const char* argument : process_arguments) arguments_at_start->push(new_external_string(argument));

  define_version();
  define_variable("$0", set_program_name, Value::nil());
  define_variable("$DEBUG", set_debug, Value::boolean(false))->getter = get_debug;
  define_variable("$LOAD_PATH", nullptr, new_array());
  define_variable("$LOADED_FEATURES", nullptr, new_array());
  for (const char* name : {"$-a", "$-l", "$-p"}) define_variable(name, nullptr, Value::boolean(false));
  alias_global("$PROGRAM_NAME"_sym, "$0"_sym);
  alias_global("$-d"_sym, "$DEBUG"_sym);
  alias_global("$:"_sym, "$LOAD_PATH"_sym);
  alias_global("$-I"_sym, "$LOAD_PATH"_sym);
  alias_global("$\""_sym, "$LOADED_FEATURES"_sym);
  define_primitive("command_line", command_line);
  define_primitive("set_process_title", set_title);
  define_primitive("initialize_global", initialize_global);
  define_primitive("set_current_error", set_current_error);
  define_primitive("installation_folder", installation_folder);
  define_primitive("exit_now", exit_now);
  define_primitive("assign_global", assign_global);
}

}  // namespace shinku
