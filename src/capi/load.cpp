// Loading an extension's shared object.
#include <dlfcn.h>

#include "capi/binaries.h"
#include "capi/frame.h"
#include "capi/globals.h"
#include "capi/packed_libraries.h"
#include "capi/wrappers.h"
#include "loader/core_image.h"
#include "program/identity.h"
#include "ruby/version.h"
#include "ruby/vm.h"
#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/parallel/turns.h"
#include "runtime/values/string.h"
#include "runtime/values/symbol_entry.h"

using namespace shinku;
using namespace shinku::capi;

#define SHINKU_CLASS(variable, path) VALUE variable;
#include "ruby/api/classes.def"
VALUE rb_eFatal;
VALUE rb_default_rs;
VALUE rb_argv0;

const int ruby_api_version[] = {RUBY_API_VERSION_MAJOR, RUBY_API_VERSION_MINOR, RUBY_API_VERSION_TEENY};
const char ruby_version[] = LANGUAGE_VERSION;
const char ruby_engine[] = "ruby";
const char ruby_platform[] = RUBY_PLATFORM;
const int ruby_patchlevel = 0;
const char ruby_release_date[] = RELEASE_DATE;
const char ruby_copyright[] = COPYRIGHT;
const char ruby_description[] = DESCRIPTION;

namespace {

// A program that loads no extension pays for none of this.
void prepare_api() {
  if (rb_default_rs.is_truthy()) return;
  register_wrapper_types();
  for (char mark : symbol_table::punctuation_names) intern({&mark, 1});  // An extension may write their IDs.
  ok(run_deferred_file("capi/extension_api"));
  auto bind = [](VALUE& variable, const char* path) {
    variable = primitive("extension_class", {text(path)});
    rb_global_variable(&variable);
  };
#define SHINKU_CLASS(variable, path) bind(variable, path);
#include "ruby/api/classes.def"
  rb_eFatal = classes.fatal;
  mirror_globals();
  rb_argv0 = call_method(rb_mProcess, "argv0");
  rb_global_variable(&rb_argv0);
  rb_default_rs = deduplicate(new_string("\n", EncodingId::us_ascii));
  rb_global_variable(&rb_default_rs);
}

[[noreturn]] void refuse(String* path, const char* problem) {
  primitive("raise_load_error", {format_message({problem, " - ", path}), nil});
  __builtin_unreachable();
}

VALUE load(String* path) {
  prepare_api();
  const char* file = new_string(readable_path(path->c_string()))->c_string();
  BinaryFacts facts = examine_binary(file);
  if (facts.problem) refuse(path, facts.problem);
  invocation().is_unaware = !facts.claims_objects;
  // Binding everything now turns a function that we lack into an error that names it.
  void* library = open_library(path->c_string(), RTLD_NOW | RTLD_GLOBAL);
  if (!library) refuse(path, dlerror());
  std::string_view name = path->bytes().substr(path->bytes().rfind('/') + 1);
  void* initialize = dlsym(library, format_message({"Init_", name.substr(0, name.find('.'))})->c_string());
  if (!initialize) refuse(path, dlerror());
  reinterpret_cast<void (*)()>(initialize)();
  return nil;
}

Value load_shared_object(String* path) {
  RunningAlone alone;
  return run_extension({.self = main_object}, [&] { return load(path); });
}

}  // namespace

VALUE rb_require_string(VALUE feature) {
  VALUE path = rb_get_path(feature);
  return run_ruby([&] { return call_primitive("require"_sym, path); });
}
VALUE rb_require(const char* feature) { return rb_require_string(rb_utf8_str_new_cstr(feature)); }
VALUE rb_f_require(VALUE /*self*/, VALUE feature) { return rb_require_string(feature); }
void rb_load(VALUE path, int wraps) { rb_funcall(classes.kernel, "load"_sym, 2, path, boolean(wraps)); }
void rb_load_protect(VALUE path, int wraps, int* state) {
  auto load_file = [](VALUE arguments) { return rb_apply(classes.kernel, "load"_sym, arguments); };
  rb_protect(load_file, rb_assoc_new(path, boolean(wraps)), state);
}
void rb_provide(const char* feature) { rb_ary_push(rb_gv_get("$\""), rb_utf8_str_new_cstr(feature)); }
int rb_provided(const char* feature) { return primitive("feature_provided?", {text(feature)}).is_truthy(); }
int rb_feature_provided(const char* feature, const char** loading) {
  if (loading) *loading = nullptr;
  return rb_provided(feature);
}

void* rb_ext_resolve_symbol(const char* feature, const char* symbol) {
  auto* path = primitive("extension_path", {text(feature)}).try_as<String>();
  void* library = path ? open_library(path->c_string(), RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  return library ? dlsym(library, symbol) : nullptr;
}

// Every extension runs under the lock, so any Ractor may call it.
void rb_ext_ractor_safe(bool /*is_safe*/) {}

void rb_set_end_proc(void (*function)(VALUE), VALUE data) {
  auto run = [](Callback& callback, Values, Block*) -> VALUE {
    reinterpret_cast<void (*)(VALUE)>(callback.function)(callback.data);
    return nil;
  };
  call_core(classes.kernel, "at_exit", main_object, {},
            new_callback(run, reinterpret_cast<void*>(function), data)->block);
}

void ruby_vm_at_exit(void (*function)(ruby_vm_t*)) {
  on_exit([](int, void* hook) { reinterpret_cast<void (*)(ruby_vm_t*)>(hook)(nullptr); },
          reinterpret_cast<void*>(function));
}

BUILTINS { define_primitive("load_shared_object", load_shared_object); }
