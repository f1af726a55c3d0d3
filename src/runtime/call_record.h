// Cached method lookups. A record is immutable until a change to the class or its ancestors fires it.
#pragma once

#include "bytecode/instructions.h"
#include "runtime/method.h"
#include "runtime/watchpoint.h"

namespace shinku {

// Core methods simple enough for the interpreter to answer without calling them.
enum class Shortcut : uint8_t { none, read_slot, write_slot, is_nil, block_given, identical, logical_not, call_proc };

// Its header holds the receiver's shape id until it fires, so one comparison checks both.
struct CallRecord : CellOf<CellType::call_record, Watchpoint> {
  Method* method;  // Null if there is none.
  const Entry* entry;
  Module* klass;
  const Method* after;  // For super: the method that calls it.
  CallRecord* next;     // Of the same class and name.
  Symbol name;
  Shortcut shortcut;
  uint8_t word_offset;  // Of the slot.
  bool is_refined;      // In some scope, a refinement replaces this method.
};

// For receivers of this shape.
CallRecord* record_for_shape(uint32_t shape_id, Symbol name, const Method* after = nullptr);
// For all instances, whatever their shape.
CallRecord* record_for_class(Module* module, Symbol name);

// After a change to what the name means in this module.
void invalidate_method(Module* module, Symbol name);

// Valid while the operator has its original meaning for the types that have fast paths.
Watchpoint* operator_watchpoint(Operator op);
// The interpreter defines this.
void disable_fast_paths(Operator op);

// The search itself, with no cache. With `after`, it starts past that method's module.
Method* search_method(Module* module, Symbol name, const Method* after = nullptr);

}  // namespace shinku
