// Expressions with a state of their own: flip-flops, and regexps that are made once.
#include <algorithm>

#include "core/thread/mutex.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/function.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {

// A flip-flop's state is nil, or lists those for whom it is on. As with $~, a fiber has its own in its first scope.
static Value flip_flop_user() {
  return home_of_specials() == current_fiber()->first_scope ? Value(current.fiber) : Value::boolean(true);
}

static Value is_flip_flop_on(Value state) {
  return Value::boolean(state.is<Array>() && std::ranges::count(state.as<Array>()->elements(), flip_flop_user()) > 0);
}

static Value toggle_flip_flop(Value state) {
  Value user = flip_flop_user();
  if (!state.is<Array>()) return array_of(user);
  auto* users = state.as<Array>();
  claim(users, Access::write);
  size_t position = std::ranges::find(users->elements(), user) - users->elements().begin();
  position < users->size() ? users->splice(position, 1, {}) : users->push(user);
  return users;
}

// Each expression that is being evaluated, as an address, to its Mutex.
static Hash* once_locks() {
  static Hash* locks;
  return made_once(locks, new_identity_hash);
}

// Gives what leave_once needs, which is nil if it has not locked: the expression may come back to itself.
static Value enter_once(Function* function, ToInt site) {
  Hold lock;
  Value key = Value::fixnum(reinterpret_cast<intptr_t>(function->sites + site));
  auto* mutex = once_locks()->find_identical(key).try_as<Mutex>();
  if (!mutex) once_locks()->store_identical(key, mutex = Mutex::create(mutex_class));
  if (!mutex->try_lock()) {
    if (mutex->owner->thread == current_thread() || current_thread()->in_trap) return Value::nil();
    TRY(mutex->lock());
  }
  return array_of(key, mutex);
}

static Value leave_once(Value entered) {
  if (entered.is_nil()) return entered;
  Hold lock;
  auto* mutex = entered.as<Array>()->at(1).as<Mutex>();
  if (mutex->waiting_count == 0) once_locks()->remove_identical(entered.as<Array>()->at(0));
  TRY(mutex->unlock());
  return Value::nil();
}

BUILTINS {
  define_primitive("syntax_flip_flop_on?", is_flip_flop_on);
  define_primitive("syntax_toggle_flip_flop", toggle_flip_flop);
  define_primitive("syntax_enter_once", enter_once);
  define_primitive("syntax_leave_once", leave_once);
}

}  // namespace shinku
