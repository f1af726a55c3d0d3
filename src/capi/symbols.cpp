// Symbols and IDs, and global variables.
#include "capi/frame.h"
#include "core/module/names.h"
#include "ruby/encoding.h"
#include "runtime/block.h"
#include "runtime/coerce.h"
#include "runtime/string.h"
#include "runtime/variables.h"
#include "runtime/warnings.h"
#include "text/ascii.h"

using namespace shinku;
using namespace shinku::capi;

ID::ID(Symbol symbol) : number(symbol ? symbol.id + first_symbol : 0) {
  if (!symbol) return;
  std::string_view name = text_of(symbol);
  bool is_punctuation = name.size() == 1 && name[0] > ' ' && name[0] <= '~' && name[0] != '_' && !ascii::is_alnum(name[0]);
  if (is_punctuation && is_ascii_compatible(encoding_of(symbol))) number = static_cast<unsigned char>(name[0]);
}

ID::operator Symbol() const {
  if (number >= first_symbol) [[likely]]
    return {static_cast<uint32_t>(number - first_symbol)};
  auto character = static_cast<char>(number);
  return number == 0 ? Symbol() : intern({&character, 1});
}

namespace {

EncodingId id_of(rb_encoding* encoding) { return static_cast<EncodingId>(rb_enc_to_index(encoding)); }
Value or_nil(Symbol symbol) { return symbol ? Value(symbol) : nil; }

Symbol global_name(const char* name) { return intern(format_message({name[0] == '$' ? "" : "$", name})->bytes()); }

// The Global's value is the address of this.
struct Hooks {
  VALUE* place;
  rb_gvar_getter_t* getter;
  rb_gvar_setter_t* setter;
};
const Hooks& hooks_of(Global* global) { return *reinterpret_cast<Hooks*>(global->value->as_fixnum()); }

Value read_hooked(Global* global) {
  const Hooks& hooks = hooks_of(global);
  return run_extension({}, [&]() -> VALUE {
    if (hooks.getter) return hooks.getter(global->name, hooks.place);
    return hooks.place ? *hooks.place : nil;
  });
}

Status write_hooked(Global* global, Value value) {
  const Hooks& hooks = hooks_of(global);
  hand_over({&value, 1});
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

}  // namespace

ID rb_intern3(const char* name, long length, rb_encoding* encoding) {
  std::string_view bytes(name, length);
  if (is_ascii(bytes) && encoding->is_ascii_compatible) return intern(bytes);
  return rb_intern_str(rb_enc_str_new(name, length, encoding));
}
ID rb_intern2(const char* name, long length) { return rb_intern3(name, length, rb_utf8_encoding()); }
ID rb_intern(const char* name) { return rb_intern2(name, static_cast<long>(strlen(name))); }
ID rb_to_id(VALUE name) { return ok(coerce_to_symbol(name)); }
ID rb_intern_str(VALUE name) { return rb_to_id(name); }
VALUE rb_to_symbol(VALUE name) { return ok(coerce_to_symbol(name)); }
VALUE rb_str_intern(VALUE string) { return rb_to_symbol(string); }

VALUE rb_check_symbol_cstr(const char* name, long length, rb_encoding* encoding) {
  return or_nil(find_symbol({name, static_cast<size_t>(length)}, id_of(encoding)));
}
ID rb_check_id_cstr(const char* name, long length, rb_encoding* encoding) {
  return find_symbol({name, static_cast<size_t>(length)}, id_of(encoding));
}
ID rb_check_id(volatile VALUE* name) {
  if (variable_at(name).is_symbol()) return variable_at(name).as_symbol();
  String* string = rb_string_value(name).as<String>();
  return find_symbol(string->bytes(), string->encoding());
}
VALUE rb_check_symbol(volatile VALUE* name) { return or_nil(rb_check_id(name)); }

ID rb_sym2id(VALUE symbol) {
  if (!symbol.is_symbol()) propagate(raise_wrong_type(symbol, "symbol"));
  return symbol.as_symbol();
}
VALUE rb_id2sym(ID name) { return Symbol(name); }
const char* rb_id2name(ID name) { return name.number == 0 ? nullptr : text_of(name).data(); }
VALUE rb_id2str(ID name) { return name.number == 0 ? nullptr : deduplicate(new_string(text_of(name), encoding_of(name))); }
VALUE rb_sym2str(VALUE symbol) { return rb_id2str(rb_sym2id(symbol)); }
VALUE rb_sym_to_s(VALUE symbol) {
  Symbol name = rb_sym2id(symbol);
  return new_string(text_of(name), encoding_of(name));
}
VALUE rb_sym_to_proc(VALUE symbol) { return symbol_proc(rb_sym2id(symbol)); }
ID rb_id_attrset(ID name) { return rb_intern_str(format_message({Symbol(name), "="})); }
int rb_is_const_id(ID name) { return kind_of_name(name) == NameKind::constant; }
int rb_is_instance_id(ID name) { return kind_of_name(name) == NameKind::instance_variable; }
int rb_is_class_id(ID name) { return kind_of_name(name) == NameKind::class_variable; }
int rb_is_local_id(ID name) { return kind_of_name(name) == NameKind::local; }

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
void rb_gvar_readonly_setter(VALUE, ID name, VALUE*) { rb_name_error(name, "%s is a read-only variable", rb_id2name(name)); }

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
VALUE* rb_ruby_verbose_ptr() { return static_cast<VALUE*>(&warning_settings.verbose); }
