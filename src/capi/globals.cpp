// Global variables.
#include "capi/globals.h"

#include <algorithm>

#include "capi/frame.h"
#include "runtime/modules/variables.h"
#include "runtime/threads/ractor.h"
#include "runtime/values/string.h"

using namespace shinku;
using namespace shinku::capi;

VALUE rb_stdin, rb_stdout, rb_stderr, rb_fs, rb_rs, rb_output_fs, rb_output_rs;

namespace {

Symbol global_name(const char* name) { return intern(format_message({name[0] == '$' ? "" : "$", name})->bytes()); }

// The Global's value is the address of this.
struct Hooks {
  VALUE* place;
  rb_gvar_getter_t* getter;
  rb_gvar_setter_t* setter;
  bool holds_value = false;
};
Hooks& hooks_of(Global* global) { return *reinterpret_cast<Hooks*>(global->value->as_fixnum()); }

Value read_hooked(Global* global) {
  const Hooks& hooks = hooks_of(global);
  return run_extension({}, [&]() -> VALUE {
    if (hooks.getter) return hooks.getter(global->name, hooks.place);
    return hooks.place ? *hooks.place : nil;
  });
}

Status write_hooked(Global* global, Value value) {
  const Hooks& hooks = hooks_of(global);
  TRY(run_extension({}, [&]() -> VALUE {
    if (hooks.setter) {
      hooks.setter(value, global->name, hooks.place);
    } else if (hooks.place) {
      *hooks.place = value;
    }
    return nil;
  }));
  return success;
}

struct Mirror {
  const char* name;
  VALUE* variable;
  Global::Setter setter;  // The one that the global had.
};
Mirror mirrors[] = {{"$stdin", &rb_stdin}, {"$stdout", &rb_stdout}, {"$stderr", &rb_stderr}, {"$;", &rb_fs},
                    {"$/", &rb_rs},        {"$-0", &rb_rs},         {"$,", &rb_output_fs},   {"$\\", &rb_output_rs}};

Status write_mirrored(Global* global, Value value) {
  Mirror* mirror = std::ranges::find(mirrors, text_of(global->name), &Mirror::name);
  TRY(mirror->setter(global, value));
  if (!other_ractor()) *mirror->variable = TRY(read_global(global));
  return success;
}

}  // namespace

void capi::mirror_globals() {
  for (Mirror& mirror : mirrors) {
    Global* global = global_named(intern(mirror.name));
    if (!global->value->is_undefined()) *mirror.variable = global->value.get();
    mirror.setter = std::exchange(global->setter, write_mirrored);
  }
}

void rb_define_hooked_variable(const char* name, VALUE* place, rb_gvar_getter_t* getter, rb_gvar_setter_t* setter) {
  if (place) rb_gc_register_address(place);
  Global* global = global_named(global_name(name));
  global->value.set(global, Value::fixnum(reinterpret_cast<intptr_t>(new Hooks{place, getter, setter})));
  define_global(text_of(global->name), read_hooked, write_hooked);
}
void rb_define_variable(const char* name, VALUE* place) { rb_define_hooked_variable(name, place, nullptr, nullptr); }
void rb_define_readonly_variable(const char* name, const VALUE* place) {
  rb_define_hooked_variable(name, const_cast<VALUE*>(place), nullptr, rb_gvar_readonly_setter);
}
void rb_define_virtual_variable(const char* name, rb_gvar_getter_t* getter, rb_gvar_setter_t* setter) {
  if (!getter) getter = [](ID, VALUE*) { return boolean(false); };
  rb_define_hooked_variable(name, nullptr, getter, setter ? setter : rb_gvar_readonly_setter);
}
void rb_gvar_readonly_setter(VALUE, ID name, VALUE*) {
  rb_name_error(name, "%s is a read-only variable", rb_id2name(name));
}
VALUE rb_gvar_var_getter(ID, VALUE* place) { return place ? *place : VALUE(nil); }
void rb_gvar_var_setter(VALUE value, ID, VALUE* place) { *place = value; }
void rb_alias_variable(ID new_name, ID old_name) { alias_global(new_name, old_name); }

VALUE rb_gv_get(const char* name) { return read_global(global_named(global_name(name))); }
VALUE rb_gv_set(const char* name, VALUE value) {
  ok(write_global(global_named(global_name(name)), value));
  return value;
}
VALUE rb_f_global_variables() { return call_core(classes.kernel, "global_variables", main_object); }
VALUE rb_lastline_get() { return get_special(Special::last_line); }
void rb_lastline_set(VALUE line) { set_special(Special::last_line, line); }
VALUE rb_backref_get() { return get_special(Special::last_match); }
void rb_backref_set(VALUE match) { set_special(Special::last_match, match); }
VALUE* rb_ruby_verbose_ptr() { return static_cast<VALUE*>(&verbosity()); }
VALUE* rb_ruby_debug_ptr() {
  Ractor* ractor = other_ractor();
  return ractor ? static_cast<VALUE*>(&ractor->debug) : reinterpret_cast<VALUE*>(&global_named("$DEBUG"_sym)->value);
}
VALUE rb_get_argv() { return rb_gv_get("$*"); }

VALUE rb_f_trace_var(int argc, const VALUE* argv) {
  return call_core(classes.kernel, "trace_var", main_object, values_of(argc, argv), invocation().block);
}
VALUE rb_f_untrace_var(int argc, const VALUE* argv) {
  return call_core(classes.kernel, "untrace_var", main_object, values_of(argc, argv));
}

// For these the place is the value itself.
VALUE rb_gvar_val_getter(ID, VALUE* place) { return as_word(place); }
void rb_gvar_val_setter(VALUE value, ID name, VALUE*) {
  Hooks& hooks = hooks_of(global_named(name));
  if (!std::exchange(hooks.holds_value, true)) rb_gc_register_address(reinterpret_cast<VALUE*>(&hooks.place));
  hooks.place = std::bit_cast<VALUE*>(value);
}
VALUE rb_gvar_undef_getter(ID name, VALUE*) {
  rb_warning("global variable '%s' not initialized", rb_id2name(name));
  return nil;
}
void rb_gvar_undef_setter(VALUE value, ID name, VALUE* place) {
  Hooks& hooks = hooks_of(global_named(name));
  hooks.getter = rb_gvar_val_getter;
  hooks.setter = rb_gvar_val_setter;
  rb_gvar_val_setter(value, name, place);
}
void rb_gvar_undef_marker(VALUE*) {}
void rb_gvar_val_marker(VALUE* place) { rb_gc_mark_maybe(as_word(place)); }
void rb_gvar_var_marker(VALUE* place) {
  if (place) rb_gc_mark_maybe(*place);
}

void rb_str_setter(VALUE value, ID name, VALUE* place) {
  if (!value.is_nil() && !value.is<String>()) fail(classes.type_error, "value of ", Symbol(name), " must be String");
  *place = value;
}
