#include "runtime/modules/call_record.h"

#include <algorithm>
#include <atomic>

#include "runtime/boot.h"
#include "runtime/calls/block.h"
#include "runtime/calls/builtin_traits.h"
#include "runtime/hooks.h"
#include "runtime/modules/module_links.h"
#include "runtime/modules/original_methods.h"
#include "runtime/objects/layout.h"
#include "runtime/objects/shape_set.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/values/hash.h"
#include "runtime/values/symbol.h"

namespace shinku {

namespace {

constexpr uint32_t any_shape = 1;

bool is_refined_in(Module* module, Symbol name) {
  if (!has_fact(name, NameFact::refined)) return false;
  for (Module* ancestor : Ancestors(module)) {
    if (std::ranges::count(ancestor->links->refined_names, name) != 0) return true;
  }
  return false;
}

Shortcut shortcut_of_builtin(const Method* method) {
  switch (traits_of(method).intrinsic) {
    case Intrinsic::call_proc: return Shortcut::call_proc;
    case Intrinsic::identical: return Shortcut::identical;
    case Intrinsic::logical_not: return Shortcut::logical_not;
    case Intrinsic::block_given: return Shortcut::block_given;
    case Intrinsic::is_nil: return Shortcut::is_nil;
    default: return Shortcut::none;
  }
}

void choose_shortcut(CallRecord* record) {
  const Method* method = record->method;
  if (method->kind == MethodKind::builtin) record->shortcut = shortcut_of_builtin(method);
  bool reads = method->kind == MethodKind::attr_reader;
  if (record->receiver_shape_id() == any_shape ||
      !(reads || (method->kind == MethodKind::attr_writer && !record->is_frozen())))
    return;
  IvarAccess access = IvarAccess::for_reading(record->receiver_shape_id(), method->payload->as_symbol());
  if (!access || !access.is_inline()) return;
  record->shortcut = reads ? Shortcut::read_slot : Shortcut::write_slot;
  record->word_offset = access.word_offset();
}

CallRecord* first_record(Module* module, Symbol name) {
  return module->call_records ? module->call_records->find_identical(name).try_as<CallRecord>() : nullptr;
}

CallRecord* known_record(Module* module, uint32_t shape_id, Symbol name, const Method* after) {
  CallRecord* record = first_record(module, name);
  while (record && (record->receiver_shape_id() != shape_id || record->after != after)) record = record->next;
  return record;
}

CallRecord* find_record(Module* module, uint32_t shape_id, Symbol name, const Method* after) {
  if (CallRecord* known = known_record(module, shape_id, name, after)) return known;
  RuntimeLock lock;
  if (CallRecord* known = known_record(module, shape_id, name, after)) return known;
  // Lookup may make a copy of the method, and all shapes should see the same one.
  Method* method = shape_id != any_shape   ? find_record(module, any_shape, name, after)->method
                   : after == &core_caller ? search_original_method(module, name)
                                           : search_method(module, name, after);
  if (!module->call_records) module->call_records.publish(module, new_runtime_table());
  auto* record = heap::allocate<CallRecord>(CellType::call_record, shape_id);
  record->method = method;
  record->klass = module;
  record->after = after;
  record->next = first_record(module, name);
  record->name = name;
  record->is_refined = after != &core_caller && is_refined_in(module, name);
  if (method) {
    record->entry = method->entry_word();
    record->is_public = method->visibility == Visibility::public_method && !record->is_refined;
    choose_shortcut(record);
  }
  add_fact(name, NameFact::looked_up);
  module->call_records->store_identical(name, record);
  return record;
}

std::array<Symbol, 3> hook_names() { return {"respond_to?"_sym, "respond_to_missing?"_sym, "method_missing"_sym}; }

// finish_invalidations must follow.
void fire_records(Module* module, Symbol name) {
  CallRecord* record = first_record(module, name);
  if (!record) return;
  module->call_records->store_identical(name, Value::nil());
  if (std::ranges::count(hook_names(), name) != 0)
    __atomic_fetch_and(&module->flags, ~Module::plain_hooks_flag, __ATOMIC_RELAXED);
  for (; record; record = record->next) {
    ShapeSet::remove_from_all(name, record->receiver_shape_id());
    record->start_firing();
  }
}

bool has_fast_path(Operator op, const Module* klass) {
  if (klass == classes.integer || klass == classes.float_class) return op != Operator::index_set;
  if (klass == classes.array) return op == Operator::index || op == Operator::index_set || op == Operator::shift_left;
  bool is_immediate = klass == classes.symbol || klass == classes.nil_class || klass == classes.true_class ||
                      klass == classes.false_class;
  if (op == Operator::case_equal) return is_immediate || klass == classes.string;
  return is_immediate && (op == Operator::equal || op == Operator::not_equal || op == Operator::logical_not);
}

void check_operator(Operator op, Module* changed, Symbol name) {
  for (Module* klass : {classes.integer, classes.float_class, classes.array, classes.string, classes.symbol,
                        classes.nil_class, classes.true_class, classes.false_class}) {
    if (!has_fast_path(op, klass) || !has_ancestor(klass, changed)) continue;
    Method* method = search_method(klass, name);
    bool is_original = method && method->is_core() && method->owner != changed && changed != klass;
    if (is_original && !is_refined_in(klass, name)) continue;
    // These call ==.
    for (Operator each : {op, Operator::not_equal, Operator::case_equal}) {
      if (each != op && op != Operator::equal) continue;
      disable_fast_paths(each);
      operator_watchpoint(each)->fire();
    }
    return;
  }
}

}  // namespace

namespace recent_records {

constinit RecentCells<CallRecord, 8192> by_shape;
constinit RecentCells<CallRecord, 4096> by_class;

// A second level for both, as a large program's megamorphic calls overflow the first.
static constinit RecentCells<CallRecord, 32768> less_recent;

static CallRecord* recall(size_t hash, Module* module, uint32_t shape_id, Symbol name, const Method* after) {
  // A small program never touches its pages.
  static constinit std::atomic<int> lookups_without_it = 4096;
  if (lookups_without_it.load(std::memory_order_relaxed) > 0) {
    lookups_without_it--;
    return find_record(module, shape_id, name, after);
  }
  hash = hash * 0x9e3779b97f4a7c15 >> 32;
  CallRecord* record = less_recent.at(hash);
  bool matches = record && record->receiver_shape_id() == shape_id && record->name == name && record->klass == module &&
                 record->after == after;
  if (matches) return record;
  // A lookup that is made only once, as most are while a program boots, is not worth a place.
  record = known_record(module, shape_id, name, after);
  return record ? less_recent.keep(hash, record) : find_record(module, shape_id, name, after);
}

CallRecord* refill(size_t hash, uint32_t shape_id, Symbol name, const Method* after) {
  return by_shape.keep(hash, recall(hash, shape_at(shape_id).klass, shape_id, name, after));
}

CallRecord* refill(size_t hash, Module* module, Symbol name) {
  return by_class.keep(hash, recall(hash, module, any_shape, name, nullptr));
}

}  // namespace recent_records

bool look_for_plain_hooks(Module* klass) {
  auto are_plain = [klass] {
    return std::ranges::all_of(hook_names(), [klass](Symbol name) {
      Method* method = record_for_class(klass, name)->method;
      return !method || method->is_core();
    });
  };
  if (!are_plain()) return false;
  RuntimeLock lock;
  if (!are_plain()) return false;
  klass->add_flag_as_reader(Module::plain_hooks_flag);
  return true;
}

void invalidate_method(Module* module, Symbol name) {
  RuntimeLock lock;
  if (has_fact(name, NameFact::looked_up)) {
    for_each_descendant(module, [name](Module* descendant) { fire_records(descendant, name); });
    finish_invalidations();
  }
  std::string_view text = text_of(name);
  if (is_booting || text.size() > 3) return;
  for (size_t index = 0; index < operator_count; index++) {
    if (text == operator_methods[index]) check_operator(static_cast<Operator>(index), module, name);
  }
}

void forget_calls_to(Module* klass) {
  RuntimeLock lock;
  if (!klass->call_records) return;
  for (auto [name, record] : *klass->call_records.get()) fire_records(klass, name.as_symbol());
  finish_invalidations();
}

Watchpoint* operator_watchpoint(Operator op) {
  static Watchpoint* watchpoints[operator_count];
  return made_once(watchpoints[static_cast<size_t>(op)], new_watchpoint);
}

}  // namespace shinku
