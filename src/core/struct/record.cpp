#include "core/struct/record.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/array/array.h"
#include "core/module/definition.h"
#include "core/string/text.h"
#include "runtime/calls/block.h"
#include "runtime/objects/layout.h"
#include "runtime/values/hash.h"

namespace shinku {

Array* find_members(Module* klass) {
  for (; klass; klass = klass->superclass) {
    if (auto* members = get_ivar(klass, "members"_sym).try_as<Array>()) return members;
  }
  return nullptr;
}

Result<Array*> members_of(Module* klass) {
  if (Array* members = find_members(klass)) return members;
  return raise(classes.type_error, "uninitialized struct");
}

int64_t member_position(Array* members, Value name) {
  Values all = members->elements();
  auto found = std::ranges::find(all, name);
  return found == all.end() ? -1 : found - all.begin();
}

Symbol member_variable(size_t position) {
  static constinit Symbol known[1024];
  if (position < std::size(known) && known[position]) [[likely]]
    return known[position];
  Symbol name = intern("member" + std::to_string(position));
  if (position < std::size(known)) known[position] = name;
  return name;
}

Array* member_variables(size_t count) {
  Array* names = new_array(count);
  for (size_t position = 0; position < count; position++) names->push(member_variable(position));
  return names;
}

namespace {

// Reads a record's members, straight from their slots while its shape stays as it was.
class MemberReader {
 public:
  explicit MemberReader(Value record) : record_(record.as<Object>()) {
    claim(record_, Access::read);
    shape_id_ = record_->shape_id;
    slot_count_ = count_members_in_order(shape_at(shape_id_).layout);
  }

  Value operator[](size_t position) const {
    bool is_in_slot = position < slot_count_ && may_access(record_, Access::read) && record_->shape_id == shape_id_;
    return is_in_slot ? record_->inline_slots()[position] : member_value(record_, position);
  }

 private:
  // How many of the inline slots, from the first on, hold the member of that position.
  static size_t count_members_in_order(const Layout* layout) {
    static constinit thread_local const Layout* latest;
    static constinit thread_local size_t count;
    if (std::exchange(latest, layout) == layout) return count;
    count = layout->storage == Layout::Storage::slots ? std::min<size_t>(layout->count, layout->inline_capacity) : 0;
    for (; layout->parent; layout = layout->parent) {
      if (layout->count <= count && layout->count > 0 && layout->name != member_variable(layout->count - 1))
        count = layout->count - 1;
    }
    return count;
  }

  Object* record_;
  uint32_t shape_id_;
  size_t slot_count_;
};

}  // namespace

// Fills a new record's inline slots and changes its shape once. False, having done nothing, for any other.
static bool try_filling_slots(Cell* record, size_t count, Values values) {
  claim(record, Access::write);
  const Layout* layout = shape_at(record->shape_id).layout;
  if (layout != layout->root || layout->count != 0 || count > layout->inline_capacity + 1U) return false;
  uint32_t shape_id = record->shape_id;
  for (size_t position = 0; position < count && shape_id != 0; position++) {
    shape_id = shape_id_after_adding(shape_id, member_variable(position));
  }
  if (shape_id == 0 || record->needs_barrier()) return false;  // A new shape may have cost a collection.
  layout = shape_at(shape_id).layout;
  auto* words = reinterpret_cast<Value*>(record);
  for (size_t position = 0; position < count; position++)
    words[layout->inline_word_of(position)] = position < values.size() ? values[position] : Value::nil();
  record->change_layout(shape_id);
  return true;
}

void set_members(Cell* record, size_t count, Values values) {
  if (try_filling_slots(record, count, values)) return;
  for (size_t position = 0; position < count; position++) {
    set_ivar(record, member_variable(position), position < values.size() ? values[position] : Value::nil());
  }
}

// Gives a new class its members and their accessors.
static Value record_define(Module* klass, Array* members, Value has_writers) {
  set_ivar(klass, "members"_sym, members);
  klass->reserved_slots = std::min<size_t>(members->size(), UINT8_MAX);
  set_allocator(klass, allocate_object);
  for (size_t position = 0; position < members->size(); position++) {
    Symbol name = members->at(position).as_symbol();
    TRY(add_method(klass, new_attribute_method(name, MethodKind::attr_reader, member_variable(position))));
    if (!has_writers.is_truthy()) continue;
    Symbol writer = intern(std::string(text_of(name)) + "=", encoding_of(name));
    TRY(add_method(klass, new_attribute_method(writer, MethodKind::attr_writer, member_variable(position))));
  }
  return klass;
}

// Gives the class a singleton method that does what a primitive does.
static Value record_define_singleton(Module* klass, ToSymbol name, ToSymbol primitive) {
  Method* method = copy_method(find_primitive(primitive));
  method->name = method->original_name = name;
  method->visibility = Visibility::public_method;
  method->set_flag(Method::frameless_flag, false);
  install_method(singleton_class_of_cell(klass), method);
  return klass;
}

static Value record_subclass(Module* superclass) { return new_class(superclass); }
static Value record_class_members(Module* klass) { return new_array(TRY(members_of(klass))->elements()); }
static Value members(Value self) { return record_class_members(dispatch_class_of(self)); }

Value member_values(Value self) {
  size_t count = TRY(members_of_record(self))->size();
  Array* result = new_array(count);
  MemberReader values(self);
  for (size_t position = 0; position < count; position++) result->push(values[position]);
  return result;
}

static Value to_h(Value self, Block* block) {
  Array* members = TRY(members_of_record(self));
  Hash* result = new_hash(members->size());
  for (size_t position = 0; position < members->size(); position++) {
    Value name = members->at(position);
    Value value = member_value(self, position);
    if (block) {
      TRY(call_primitive("hash_store_pair"_sym, result, TRY(yield(block, name, value))));
    } else {
      TRY(result->store(name, value));
    }
  }
  return result;
}

static Value deconstruct_keys(Value self, Value argument) {
  if (argument.is_nil()) return to_h(self, nullptr);
  if (!argument.is<Array>()) return raise_wrong_type(argument, "Array or nil");
  auto* keys = argument.as<Array>();
  Array* members = TRY(members_of_record(self));
  Hash* result = new_hash();
  for (size_t index = 0; index < keys->size() && keys->size() <= members->size(); index++) {
    Value key = keys->at(index);
    if (is_kind_of(self, classes.data)) key = TRY(coerce_to_member_name(key));
    int64_t position = TRY(find_member(members, key));
    if (position < 0) break;
    TRY(result->store(key, member_value(self, position)));
  }
  return result;
}

Value coerce_to_member_name(Value key) {
  if (key.is_symbol()) return key;
  if (String* name = TRY(try_coerce_to_string(key))) return name;
  return raise(classes.type_error, TRY(inspect(key)), " is not a symbol nor a string");
}

Result<int64_t> find_member(Array* members, Value key) {
  if (key.is_symbol() || key.is<String>()) return member_position(members, TRY(coerce_to_lookup_name(key)).existing);
  int64_t position = TRY(coerce_to_int(key));
  if (position < 0) position += static_cast<int64_t>(members->size());
  return static_cast<size_t>(position) < members->size() ? position : -1;
}

static Value same_members(Value self, Value other, Symbol name, Result<bool> (*equal)(Value, Value)) {
  if (self == other || class_of(self) != class_of(other)) return Value::boolean(self == other);
  size_t count = TRY(members_of_record(self))->size();
  TRY(check_stack());
  RecursionGuard guard(name, self, other);
  if (guard.is_recursive()) return Value::boolean(true);
  MemberReader left(self);
  MemberReader right(other);
  for (size_t position = 0; position < count; position++) {
    if (!TRY(equal(left[position], right[position]))) return Value::boolean(false);
  }
  return Value::boolean(true);
}

static Value equals(Value self, Value other) { return same_members(self, other, "=="_sym, values_equal); }
static Value is_eql(Value self, Value other) { return same_members(self, other, "eql?"_sym, values_eql); }

static Value hash(Value self) {
  size_t count = TRY(members_of_record(self))->size();
  return guarded_hash(self, [=]() -> Result<uint64_t> {
    uint64_t code = Value(class_of(self)).bits();
    MemberReader values(self);
    for (size_t position = 0; position < count; position++) code = hash_combine(code, TRY(hash_of(values[position])));
    return code;
  });
}

static String* member_label(Symbol name) {
  std::string_view text = text_of(name);
  bool is_identifier = is_simple_hash_key(name) && !text.ends_with('?') && !text.ends_with('!');
  return is_identifier ? symbol_to_string(name) : inspect_symbol(name);
}

static Value inspect_record(Value self) {
  Array* members = TRY(members_of_record(self));
  TRY(check_stack());
  RecursionGuard guard("inspect"_sym, self);
  String* text = new_string(is_kind_of(self, classes.data) ? "#<data " : "#<struct ", EncodingId::binary);
  String* name = display_name(class_of(self));
  bool is_named = !name->bytes().starts_with('#');
  if (is_named || guard.is_recursive()) TRY(append_part(text, name));
  if (guard.is_recursive()) {
    text->append(":...>");
    return text;
  }
  for (size_t position = 0; position < members->size(); position++) {
    text->append(position > 0 ? ", " : is_named ? " " : "");
    TRY(append_part(text, member_label(members->at(position).as_symbol())));
    text->append("=");
    TRY(append_inspected(text, member_value(self, position)));
  }
  text->append(">");
  return text;
}

static Value record_copy(Value self, Value original) {
  if (self == original) return self;
  TRY(call_primitive("check_copy"_sym, self, original));
  size_t count = TRY(members_of_record(original))->size();
  MemberReader own(self);
  MemberReader others(original);
  // `dup` and `clone` have copied them already.
  for (size_t position = 0; position < count; position++) {
    if (own[position] != others[position]) set_ivar(self.as_cell(), member_variable(position), others[position]);
  }
  if (is_kind_of(self, classes.data)) self.as_cell()->freeze();
  return self;
}

void define_record_methods(Module* klass) {
  set_allocator(klass, nullptr);
  define_private_method(klass, "initialize_copy", record_copy);
  define_method(klass, "members", members);
  define_method(klass, "deconstruct", member_values);
  define_method(klass, "deconstruct_keys", deconstruct_keys);
  define_method(klass, "to_h", to_h);
  define_method(klass, "==", equals);
  define_method(klass, "eql?", is_eql);
  define_method(klass, "hash", hash);
  define_method(klass, "inspect", inspect_record);
}

BUILTINS {
  define_primitive("record_define", record_define);
  define_primitive("record_define_singleton", record_define_singleton);
  define_primitive("record_subclass", record_subclass);
  define_primitive("record_class_members", record_class_members);
  define_primitive("record_values", member_values);
}

}  // namespace shinku
