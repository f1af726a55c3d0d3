// Cached method lookups. A record is immutable until a change to the class or its ancestors fires it.
#pragma once

#include "bytecode/instructions.h"
#include "heap/access.h"
#include "runtime/modules/method.h"
#include "runtime/modules/module.h"
#include "runtime/modules/watchpoint.h"
#include "runtime/objects/recent_cells.h"

namespace shinku {

// Core methods simple enough for the interpreter to answer without calling them.
enum class Shortcut : uint8_t { none, read_slot, write_slot, is_nil, block_given, identical, logical_not, call_proc };

struct CallRecord : CellOf<CellType::call_record, Watchpoint> {
  Method* method;  // Null if there is none.
  const Entry* entry;
  Module* klass;
  const Method* after;  // For super: the method that calls it. Or else core_caller, or null.
  CallRecord* next;     // Of the same class and name.
  Symbol name;
  Shortcut shortcut;
  uint8_t word_offset;  // Of the slot.
  bool is_refined;      // In some scope, a refinement replaces this method.
  bool is_public;       // There is a method that any scope may call.

  // It becomes `fired`, which is no shape's id, so one comparison checks both the receiver and the record.
  [[nodiscard]] uint32_t receiver_shape_id() const { return header_number(); }
  // Whether a caller can use it without a look at its own scope.
  [[nodiscard]] bool is_callable(bool allows_private) const {
    return is_public || (allows_private && method && !is_refined);
  }
};

namespace recent_records {
extern RecentCells<CallRecord, 8192> by_shape;
extern RecentCells<CallRecord, 4096> by_class;
CallRecord* refill(size_t hash, uint32_t shape_id, Symbol name, const Method* after);
CallRecord* refill(size_t hash, Module* module, Symbol name);
}  // namespace recent_records

[[gnu::always_inline]] inline size_t hash_of_lookup(uint32_t shape_id, Symbol name, const Method* after) {
  return size_t{shape_id} * 1237 + name.id + reinterpret_cast<uintptr_t>(after) / alignof(max_align_t);
}

// Null unless it is at hand.
[[gnu::always_inline]] inline CallRecord* recent_record_for_shape(uint32_t shape_id, Symbol name,
                                                                  const Method* after = nullptr) {
  CallRecord* recent = recent_records::by_shape.at(hash_of_lookup(shape_id, name, after));
  bool matches = recent && recent->receiver_shape_id() == shape_id && recent->name == name && recent->after == after;
  return matches ? recent : nullptr;
}

// For receivers of this shape.
[[gnu::always_inline]] inline CallRecord* record_for_shape(uint32_t shape_id, Symbol name,
                                                           const Method* after = nullptr) {
  if (CallRecord* recent = recent_record_for_shape(shape_id, name, after)) [[likely]]
    return recent;
  return recent_records::refill(hash_of_lookup(shape_id, name, after), shape_id, name, after);
}

// For all instances, whatever their shape.
[[gnu::always_inline]] inline CallRecord* record_for_class(Module* module, Symbol name) {
  size_t hash = reinterpret_cast<uintptr_t>(module) / alignof(max_align_t) * 619 + name.id;
  CallRecord* recent = recent_records::by_class.at(hash);
  if (recent && recent->klass == module && recent->name == name && recent->is_valid()) [[likely]]
    return recent;
  return recent_records::refill(hash, module, name);
}

// The record has a method, and is of the receiver's shape.
[[gnu::always_inline]] inline Value call_record(const CallRecord* record, CallArguments arguments, Block* block) {
  Value receiver = arguments.slots[0];
  if (record->shortcut != Shortcut::none && arguments.info.bits == 0) {
    if (record->shortcut == Shortcut::read_slot && may_access(receiver.as_cell(), Access::read))
      return reinterpret_cast<Value*>(receiver.as_cell())[record->word_offset];
    if (record->shortcut == Shortcut::is_nil) return Value::boolean(receiver.is_nil());
    if (record->shortcut == Shortcut::logical_not) return Value::boolean(!receiver.is_truthy());
  }
  return (*record->entry)(arguments.slots, arguments.info, record->method, block);
}

// Whether a class has the core's respond_to?, respond_to_missing? and method_missing.
bool look_for_plain_hooks(Module* klass);
inline bool has_plain_hooks(Module* klass) {
  return klass->has(Module::plain_hooks_flag) || look_for_plain_hooks(klass);
}

// After a change to what the name means in this module.
void invalidate_method(Module* module, Symbol name);
// Makes all sites forget the direct instances of the class that they have met.
void forget_calls_to(Module* klass);

// Valid while the operator has its original meaning for the types that have fast paths.
Watchpoint* operator_watchpoint(Operator op);

// The search itself, with no cache. With `after`, it starts past that method's module.
Method* search_method(Module* module, Symbol name, const Method* after = nullptr);

}  // namespace shinku
