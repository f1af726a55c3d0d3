// $~ and $_. They belong to a method's scope and its blocks, but a fiber or thread has its own for the scope in which
// its first block was written.
//
// Threads that share a scope share its values. On CRuby a match is hardly ever parted from the `$1` after it, so each
// thread works on a copy, and takes over what others have set only once it has waited for something.
#include <utility>

#include "runtime/calls/function.h"
#include "runtime/objects/buffer.h"
#include "runtime/threads/fiber.h"
#include "runtime/threads/thread.h"

namespace shinku {

namespace {

// A copy's slots, after the two values. The copies form a list that only grows at its head.
enum Slot : size_t { value_count = 2, owner_slot = 2, next_slot, waits_slot, time_slot, slot_count };

template <class T>
bool replace_atomically(Cell* owner, void* place, T expected, T wanted) {
  heap::write_barrier(owner, std::bit_cast<uint64_t>(wanted), place);
  auto seen = std::bit_cast<uint64_t>(expected);
  return __atomic_compare_exchange_n(static_cast<uint64_t*>(place), &seen, std::bit_cast<uint64_t>(wanted), false,
                                     __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

Value peek(ValueBuffer* copy, size_t slot) {
  return Value::from_bits(__atomic_load_n(reinterpret_cast<uint64_t*>(copy->slots() + slot), __ATOMIC_ACQUIRE));
}
void publish(ValueBuffer* copy, size_t slot, Value value) {
  heap::write_barrier(copy, value.bits(), copy->slots() + slot);
  __atomic_store_n(reinterpret_cast<uint64_t*>(copy->slots() + slot), value.bits(), __ATOMIC_RELEASE);
}

ValueBuffer* first_copy(Env* home) { return static_cast<ValueBuffer*>(home->specials.get()); }
ValueBuffer* next_copy(ValueBuffer* copy) { return copy->slots()[next_slot].try_as<ValueBuffer>(); }
bool is_shared(Env* home) { return next_copy(first_copy(home)) != nullptr; }
Value wait_count() { return Value::fixnum(current.wait_count); }

ValueBuffer* new_copy() {
  ValueBuffer* copy = new_value_buffer(slot_count);
  std::fill_n(copy->slots(), size_t{slot_count}, Value::nil());
  copy->slots()[time_slot] = Value::fixnum(0);
  return copy;
}

[[gnu::noinline]] ValueBuffer* add_copy(Env* home) {
  for (ValueBuffer* copy = first_copy(home); copy; copy = next_copy(copy)) {
    Value owner = peek(copy, owner_slot);
    if (!owner.as<Thread>()->is_alive() &&
        replace_atomically(copy, copy->slots() + owner_slot, owner, Value(current.thread))) {
      copy->slots()[waits_slot] = Value::nil();
      return copy;
    }
  }
  ValueBuffer* copy = new_copy();
  copy->store(owner_slot, current.thread);
  while (true) {
    ValueBuffer* first = first_copy(home);
    copy->store(next_slot, Value::cell_or_nil(first));
    if (!current.is_parallel) {
      home->specials.publish(home, copy);
      return copy;
    }
    if (replace_atomically(home, &home->specials, first, copy)) return copy;
  }
}

// The oldest has a time of zero while it is alone, and wins a tie.
[[gnu::noinline]] void catch_up(Env* home, ValueBuffer* own) {
  ValueBuffer* latest = first_copy(home);
  for (ValueBuffer* copy = latest; copy; copy = next_copy(copy)) {
    if (peek(copy, time_slot).as_fixnum() >= peek(latest, time_slot).as_fixnum()) latest = copy;
  }
  for (size_t slot = 0; slot < value_count; slot++) publish(own, slot, peek(latest, slot));
}

ValueBuffer* own_copy(Env* home) {
  ValueBuffer* copy = first_copy(home);
  while (copy && peek(copy, owner_slot) != current.thread) copy = next_copy(copy);
  if (!copy) copy = add_copy(home);
  if (std::exchange(copy->slots()[waits_slot], wait_count()) != wait_count() && is_shared(home)) catch_up(home, copy);
  return copy;
}

}  // namespace

Value get_special(Special which) {
  Env* home = home_of_specials();
  if (!home) return Value::nil();
  Fiber* fiber = current_fiber();
  ValueBuffer* values = home == fiber->first_scope ? fiber->specials.get() : home->specials ? own_copy(home) : nullptr;
  return values ? values->slots()[static_cast<size_t>(which)] : Value::nil();
}

void set_special(Env* home, Special which, Value value) {
  if (!home) return;
  if (Fiber* fiber = current_fiber(); home == fiber->first_scope) {
    if (!fiber->specials) fiber->specials.set(fiber, new_copy());
    return fiber->specials->store(static_cast<size_t>(which), value);
  }
  ValueBuffer* copy = own_copy(home);
  publish(copy, static_cast<size_t>(which), value);
  if (is_shared(home)) publish(copy, time_slot, Value::fixnum(monotonic_now()));
}

}  // namespace shinku
