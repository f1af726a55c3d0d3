// Making and indexing Structs.
#include "core/array/array.h"
#include "core/struct/record.h"
#include "runtime/values/hash.h"
#include "runtime/values/integer.h"
#include "runtime/values/string.h"

namespace shinku {

// true, false or nil.
static Value keyword_init(Module* klass) {
  for (; klass; klass = klass->superclass) {
    if (Value setting = get_ivar(klass, "keyword_init"_sym); !setting.is_undefined()) return setting;
  }
  return Value::nil();
}

static Value initialize_by_name(Value self, Array* members, Hash* values) {
  set_members(self.as_cell(), members->size(), {});
  Array* unknown = new_array();
  for (auto [key, value] : *values) {
    int64_t position = TRY(find_member(members, key));
    position < 0 ? unknown->push(key) : set_ivar(self.as_cell(), member_variable(position), value);
  }
  if (unknown->size() == 0) return Value::nil();
  return raise(classes.argument_error, "unknown keywords: ", TRY(join_array(unknown, new_string(", "))));
}

static Value initialize(Value self, CallArguments arguments, Block*) {
  TRY(check_mutable(self));
  Array* members = TRY(members_of_record(self));
  bool has_keywords = arguments.info.has_keywords();
  Values values = has_keywords ? arguments.with_keyword_hash().values() : arguments.values();
  Value setting = values.empty() ? Value::boolean(false) : keyword_init(dispatch_class_of(self));
  if (setting.is_true() || (setting.is_nil() && has_keywords && values.size() == 1)) {
    if (values.size() != 1 || !values[0].is<Hash>()) return raise_arity(values.size(), 0, 0);
    return initialize_by_name(self, members, values[0].as<Hash>());
  }
  if (values.size() > members->size()) return raise(classes.argument_error, "struct size differs");
  set_members(self.as_cell(), members->size(), values);
  return Value::nil();
}

static Array* variables_for(Module* klass, size_t argument_count, Array* keywords) {
  Array* members = find_members(klass);
  if (!members) return nullptr;
  Value setting = keyword_init(klass);
  bool is_in_order = keywords ? !setting.is_false() && names_each_member(keywords, argument_count, members)
                              : !setting.is_true() && argument_count <= members->size();
  return is_in_order ? member_variables(members->size()) : nullptr;
}

static Result<size_t> existing_member(Value self, Value key) {
  Array* members = TRY(members_of_record(self));
  bool is_name = key.is_symbol() || key.is<String>();
  if (!is_name && !key.is_fixnum()) key = new_integer(TRY(coerce_to_int(key)));
  int64_t position = TRY(find_member(members, key));
  if (position >= 0) return position;
  if (is_name) {
    return raise_name_error(classes.name_error, self, TRY(coerce_to_lookup_name(key)).symbol(),
                            {"no member '", key, "' in struct"});
  }
  int64_t index = TRY(coerce_to_int(key));
  return raise(classes.index_error, "offset ", index, index < 0 ? " too small" : " too large",
               " for struct(size:", members->size(), ")");
}

static Value get(Value self, Value key) { return member_value(self, TRY(existing_member(self, key))); }

static Value set(Value self, Value key, Value value) {
  size_t position = TRY(existing_member(self, key));
  TRY(check_mutable(self));
  set_ivar(self.as_cell(), member_variable(position), value);
  return value;
}

static Value dig(Value self, Value key, Rest keys) {
  int64_t position = TRY(find_member(TRY(members_of_record(self)), key));
  return position < 0 ? Value::nil() : dig_into(member_value(self, position), keys);
}

static Value values_at(Value self, Rest selectors) {
  auto* values = TRY(member_values(self)).as<Array>();
  Array* result = new_array(selectors.size());
  for (Value selector : selectors) {
    if (Range* range = TRY(try_coerce_to_range(selector))) {
      TRY(append_values_at(result, values, range));
    } else {
      result->push(TRY(get(self, new_integer(TRY(coerce_to_int(selector))))));
    }
  }
  return result;
}

static Value size(Value self) { return Value::fixnum(TRY(members_of_record(self))->size()); }

static Value struct_class_inspect(Module* klass) {
  String* text = copy_string(display_name(klass));
  if (keyword_init(klass).is_true()) text->append("(keyword_init: true)");
  return text;
}

// The class's `new` is the one that Class has, so that the JIT knows it.
static Value struct_define_constructor(Module* klass, ToSymbol name) {
  Method* method = copy_method(find_method(classes.class_class, "new"_sym));
  method->name = name;
  install_method(singleton_class_of_cell(klass), method);
  return klass;
}

BUILTINS {
  Module* klass = classes.struct_class;
  define_record_methods(klass);
  for (const char* name : {"size", "length"}) define_method(klass, name, size);
  for (const char* name : {"to_a", "values"}) define_method(klass, name, member_values);
  define_private_method(klass, "initialize", initialize,
                        {.intrinsic = Intrinsic::fill_record, .variables_for = variables_for});
  define_method(klass, "[]", get);
  define_method(klass, "[]=", set);
  define_method(klass, "dig", dig);
  define_method(klass, "values_at", values_at);
  define_primitive("struct_size", size);
  define_primitive("struct_at", get);
  define_primitive("struct_keyword_init", keyword_init);
  define_primitive("struct_class_inspect", struct_class_inspect);
  define_primitive("struct_define_constructor", struct_define_constructor);
}

}  // namespace shinku
