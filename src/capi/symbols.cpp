// Symbols and IDs.
#include "capi/api.h"
#include "core/module/names.h"
#include "ruby/encoding.h"
#include "runtime/calls/block.h"
#include "runtime/objects/coerce.h"
#include "runtime/values/array.h"
#include "runtime/values/lookup_name.h"
#include "runtime/values/string.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

EncodingId id_of(rb_encoding* encoding) { return static_cast<EncodingId>(rb_enc_to_index(encoding)); }
Value or_nil(Symbol symbol) { return symbol ? Value(symbol) : nil; }

LookupName look_up(volatile VALUE* name) {
  return ok(coerce_to_lookup_name(variable_at(name).is_symbol() ? variable_at(name) : rb_string_value(name)));
}

Value checked(Value symbol) {
  if (!symbol.is_symbol()) propagate(raise_wrong_type(symbol, "symbol"));
  return symbol;
}

}  // namespace

ID rb_intern3(const char* name, long length, rb_encoding* encoding) {
  std::string_view bytes(name, length);
  if (is_ascii(bytes) && rb_enc_asciicompat(encoding)) return intern(bytes);
  return rb_intern_str(rb_enc_str_new(name, length, encoding));
}
ID rb_intern2(const char* name, long length) { return rb_intern3(name, length, rb_utf8_encoding()); }
ID rb_intern(const char* name) { return rb_intern2(name, static_cast<long>(strlen(name))); }
ID rb_to_id(VALUE name) { return ok(coerce_to_symbol(name)); }
ID rb_intern_str(VALUE name) { return rb_to_id(name); }
VALUE rb_to_symbol(VALUE name) { return ok(coerce_to_lookup_name(name)).symbol(); }
VALUE rb_str_intern(VALUE string) { return rb_to_symbol(string); }

VALUE rb_check_symbol_cstr(const char* name, long length, rb_encoding* encoding) {
  return or_nil(find_symbol({name, static_cast<size_t>(length)}, id_of(encoding)));
}
ID rb_check_id_cstr(const char* name, long length, rb_encoding* encoding) {
  return LookupName{nil, find_symbol({name, static_cast<size_t>(length)}, id_of(encoding))}.identifier();
}
ID rb_check_id(volatile VALUE* name) { return look_up(name).identifier(); }
VALUE rb_check_symbol(volatile VALUE* name) { return or_nil(look_up(name).existing); }

ID rb_sym2id(VALUE symbol) { return checked(symbol).as_symbol(); }
VALUE rb_id2sym(ID name) { return Symbol(name); }
const char* rb_id2name(ID name) { return name.number == 0 ? nullptr : text_of(name).data(); }
VALUE rb_id2str(ID name) { return name.number == 0 ? nullptr : name_of(name); }
VALUE rb_sym2str(VALUE symbol) { return name_of(checked(symbol).peek_symbol()); }
VALUE rb_sym_to_s(VALUE symbol) {
  Symbol name = checked(symbol).peek_symbol();
  return new_string(text_of(name), encoding_of(name));
}
ID rb_id_attrset(ID name) { return rb_intern_str(format_message({Symbol(name), "="})); }
int rb_is_const_id(ID name) { return kind_of_name(name) == NameKind::constant; }
int rb_is_instance_id(ID name) { return kind_of_name(name) == NameKind::instance_variable; }
int rb_is_class_id(ID name) { return kind_of_name(name) == NameKind::class_variable; }
int rb_is_local_id(ID name) { return kind_of_name(name) == NameKind::local; }
int rb_is_global_id(ID name) { return text_of(name).starts_with('$') && rb_symname_p(rb_id2name(name)); }
int rb_is_attrset_id(ID name) {
  std::string_view written = text_of(name);
  if (!written.ends_with('=')) return false;
  written.remove_suffix(1);
  return written == "[]" || kind_of_name(written, encoding_of(name)) != NameKind::other;
}

int rb_enc_symname2_p(const char* name, long length, rb_encoding* encoding) {
  return name && primitive("extension_symbol_name?", {rb_enc_str_new(name, length, encoding)}).is_truthy();
}
int rb_enc_symname_p(const char* name, rb_encoding* encoding) {
  return name && rb_enc_symname2_p(name, static_cast<long>(strlen(name)), encoding);
}
int rb_symname_p(const char* name) { return rb_enc_symname_p(name, rb_utf8_encoding()); }
VALUE rb_sym_all_symbols() { return call_method(classes.symbol, "all_symbols"); }

int rb_is_junk_id(ID name) {
  return kind_of_name(name) == NameKind::other && !rb_is_global_id(name) && !rb_is_attrset_id(name);
}
