// Making Data objects. Unless a class has its own `initialize`, that needs no Hash of keywords.
#include <algorithm>

#include "core/array/array.h"
#include "core/struct/record.h"
#include "runtime/values/hash.h"
#include "runtime/values/string.h"

namespace shinku {

static Unwind raise_keywords(std::string_view problem, Array* keys) {
  String* text = new_string({}, EncodingId::us_ascii);
  for (size_t index = 0; index < keys->size(); index++) {
    if (index > 0) text->append(", ");
    TRY(append_inspected(text, keys->at(index)));
  }
  return raise(classes.argument_error, problem, keys->size() == 1 ? " keyword: " : " keywords: ", text);
}

static Value initialize(Value self, Rest arguments) {
  TRY(check_mutable(self));
  Array* members = TRY(members_of_record(self));
  if (arguments.size() > 1 || (arguments.size() == 1 && !arguments[0].is<Hash>())) {
    return raise_arity(arguments.size(), members->size(), members->size());
  }
  Hash* given = arguments.empty() ? new_hash() : arguments[0].as<Hash>();
  Array* missing = new_array(members->elements());
  Array* unknown = new_array();
  set_members(self.as_cell(), members->size(), {});
  for (auto [key, value] : *given) {
    Value name = TRY(coerce_to_member_name(key));
    int64_t position = TRY(find_member(members, name));
    if (position < 0) {
      unknown->push(name);
      continue;
    }
    set_ivar(self.as_cell(), member_variable(position), value);
    if (int64_t index = member_position(missing, members->at(position)); index >= 0) missing->splice(index, 1, {});
  }
  if (missing->size() != 0 && (unknown->size() == 0 || given->size() < members->size())) {
    return raise_keywords("missing", missing);
  }
  self.as_cell()->freeze();
  return unknown->size() == 0 ? Value::nil() : raise_keywords("unknown", unknown);
}

// Whether the arguments are the members' values, in order.
static bool gives_each_member(CallArguments arguments, Array* members) {
  if (arguments.count() != members->size() || arguments.info.has(CallInfo::keyword_hash)) return false;
  if (!arguments.info.has(CallInfo::keyword_names)) return true;
  return names_each_member(arguments.slots[arguments.count() + 1].as<Array>(), arguments.count(), members);
}

static Array* variables_for(Module* klass, size_t argument_count, Array* keywords) {
  Array* members = find_members(klass);
  bool is_in_order = members && names_each_member(keywords ? keywords : members, argument_count, members);
  return is_in_order ? member_variables(members->size()) : nullptr;
}

static Value data_new(Value self, CallArguments arguments, Block* block) {
  auto* klass = self.as<Module>();
  Array* members = TRY(members_of(klass));
  Value object = TRY(allocate_instance(klass));
  if (gives_each_member(arguments, members) && has_core_method(object, "initialize"_sym)) {
    set_members(object.as_cell(), members->size(), arguments.values());
    object.as_cell()->freeze();
    return object;
  }
  if (!arguments.info.has_keywords()) {
    Values values = arguments.values();
    if (values.size() > members->size()) return raise_arity(values.size(), 0, members->size());
    Hash* keywords = new_hash(values.size());
    for (size_t index = 0; index < values.size(); index++) TRY(keywords->store(members->at(index), values[index]));
    arguments = make_arguments({}, keywords);
  } else if (arguments.positional_count() != 0) {
    return raise_arity(arguments.positional_count() + 1, 0, 0);
  }
  TRY(send(object, "initialize"_sym, arguments, block));
  return object;
}

static Value with(Value self, Rest positional, Keywords changes) {
  if (!positional.empty()) return raise_arity(positional.size(), 0, 0);
  if (!changes) return self;
  Array* members = TRY(members_of_record(self));
  Hash* keywords = new_hash(members->size());
  for (size_t index = 0; index < members->size(); index++) {
    TRY(keywords->store(members->at(index), member_value(self, index)));
  }
  for (auto [key, value] : *changes.pointer) TRY(keywords->store(key, value));
  return data_new(class_of(self), make_arguments({}, keywords), nullptr);
}

BUILTINS {
  define_record_methods(classes.data);
  define_private_method(classes.data, "initialize", initialize);
  define_method(classes.data, "with", with);
  define_primitive("data_new", data_new, {.intrinsic = Intrinsic::new_frozen_record, .variables_for = variables_for});
}

}  // namespace shinku
