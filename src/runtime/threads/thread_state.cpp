// Polls, and the interrupts that arrive at them.
#include "runtime/threads/thread_state.h"

#include <csignal>
#include <utility>

#include "heap/address_sanitizer.h"
#include "heap/collector.h"
#include "heap/hooks.h"
#include "heap/machine.h"
#include "heap/outside.h"
#include "heap/world.h"
#include "runtime/calls/builtin.h"
#include "runtime/parallel/global_lock.h"
#include "runtime/parallel/safepoints.h"
#include "runtime/threads/native_stack.h"
#include "runtime/threads/thread.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {

constinit thread_local ThreadState current{};

namespace {

uint32_t pending_signal_counts[NSIG];
constinit thread_local bool is_out_of_memory;
constinit thread_local bool is_short_of_memory;

// Traps and finalizers run in the middle of other code, whose $! they must not change.
template <class... Arguments>
Status run_aside(Symbol primitive, Arguments... arguments) {
  Value error = current.error;
  TRY(call_primitive(primitive, arguments...));
  current.error = error;
  return success;
}

// One handler runs at a time. The signals that arrive meanwhile wait for it.
Status take_signals(Thread* thread) {
  if (thread->in_trap) return success;
  for (int number = 1; number < NSIG; number++) {
    if (__atomic_load_n(&pending_signal_counts[number], __ATOMIC_SEQ_CST) == 0) continue;
    __atomic_fetch_sub(&pending_signal_counts[number], 1, __ATOMIC_SEQ_CST);
    thread->in_trap = true;
    Status status = run_aside("handle_signal"_sym, Value::fixnum(number));
    thread->in_trap = false;
    if (has_pending_signals()) post_request(&current, requests::signal);
    return status;
  }
  return success;
}

// :immediate, :on_blocking or :never.
Symbol timing_of(Thread* thread, Value exception) {
  // A kill is masked by Object, as in CRuby, where it is an Integer.
  Module* klass = exception.is_nil() ? classes.integer : dispatch_class_of(exception);
  for (size_t index = thread->masks ? thread->masks->size() : 0; index-- > 0;) {
    for (Module* ancestor : Ancestors(klass)) {
      Value timing = thread->masks->at(index).as<Hash>()->find_identical(ancestor);
      if (!timing.is_undefined()) return timing.as_symbol();
    }
  }
  return "immediate"_sym;
}

Status take_exception(Thread* thread, bool at_blocking_call) {
  Array* interrupts = thread->interrupts;
  if (!interrupts || interrupts->size() == 0) return success;
  if (std::exchange(thread->spares_next_check, false) && !at_blocking_call) {
    post_request(&current, requests::interrupt);
    return success;
  }
  take_lock();
  for (size_t index = 0; index < interrupts->size(); index++) {
    Value exception = interrupts->at(index);
    Symbol timing = timing_of(thread, exception);
    if (timing == "never"_sym || (timing == "on_blocking"_sym && !at_blocking_call)) continue;
    if (exception.is_nil()) {
      interrupts->resize(0);
      thread->is_being_killed = true;
      return unwind(UnwindKind::kill, Value::nil(), thread);
    }
    interrupts->splice(index, 1, {});
    if (interrupts->size() > 0) post_request(&current, requests::interrupt);
    return raise_exception(TRY(call_primitive("arriving_exception"_sym, exception)));
  }
  return success;
}

}  // namespace

// A request that is posted meanwhile is either seen here, or raises the limit afterwards.
void refresh_stack_limit() {
  __atomic_store_n(&current.stack_limit, current.stack_floor, __ATOMIC_SEQ_CST);
  if (__atomic_load_n(&current.requests, __ATOMIC_SEQ_CST) != 0) {
    __atomic_store_n(&current.stack_limit, UINTPTR_MAX, __ATOMIC_RELAXED);
  }
}

bool take_request(uint32_t request) {
  if ((__atomic_load_n(&current.requests, __ATOMIC_RELAXED) & request) == 0) return false;
  __atomic_fetch_and(&current.requests, ~request, __ATOMIC_SEQ_CST);
  refresh_stack_limit();
  return true;
}

void post_request(ThreadState* state, uint32_t request) {
  __atomic_fetch_or(&state->requests, request, __ATOMIC_SEQ_CST);
  __atomic_store_n(&state->stack_limit, UINTPTR_MAX, __ATOMIC_SEQ_CST);
}

void set_stack_bounds(uintptr_t base, uintptr_t floor) {
  current.stack_base = base;
  current.stack_floor = floor;
  address_sanitizer::enter_stack(floor - stack_reserve_bytes, base);
  refresh_stack_limit();
}

void heap::request_pause(ThreadState* thread) {
  if (thread != &current) post_request(thread, requests::pause);
}

void heap::report_exhaustion() {
  is_out_of_memory = true;
  post_request(&current, requests::interrupt);
}

void forget_exhaustion() { is_out_of_memory = is_short_of_memory = false; }

void heap::report_shortage() {
  is_short_of_memory = true;
  post_request(&current, requests::interrupt);
}

Status handle_poll(bool may_interrupt) {
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < current.stack_floor) return raise_stack_overflow();
  refresh_stack_limit();
  take_request(requests::reload);
  if (take_request(requests::pause)) heap::pause_if_asked();
  if (!may_interrupt) return success;
  return take_interrupts(false);
}

Status poll_slowly() {
  TRY(handle_poll(true));
  return pass_safepoint(Safepoint::late);
}

Status take_interrupts(bool at_blocking_call) {
  Thread* thread = current_thread();
  if (is_short_of_memory) {
    heap::collect(heap::Collection::major);
    is_short_of_memory = false;
    is_out_of_memory |= !heap::keep_spare_memory();
  }
  if (is_out_of_memory) return raise_no_memory();
  if (take_request(requests::finalize)) TRY(run_aside("run_finalizers"_sym));
  while (take_request(requests::signal)) TRY(take_signals(thread));
  if (take_request(requests::interrupt) || at_blocking_call) return take_exception(thread, at_blocking_call);
  return success;
}

void interrupt_thread(Thread* thread, Value exception) {
  take_lock();
  if (!thread->interrupts) thread->interrupts.set(thread, new_array());
  thread->interrupts->push(exception);
  if (!thread->native_state) return;
  post_request(thread->native_state, requests::interrupt);
  wake_to_recheck(thread);
  interrupt_wait(thread);
}

void post_signal(int number) {
  __atomic_fetch_add(&pending_signal_counts[number], 1, __ATOMIC_SEQ_CST);
  post_request(main_thread->native_state, requests::signal);
  interrupt_wait(main_thread);
}

bool has_pending_signals() {
  for (uint32_t& count : pending_signal_counts) {
    if (__atomic_load_n(&count, __ATOMIC_SEQ_CST) != 0) return true;
  }
  return false;
}

void discard_pending_signals() {
  for (uint32_t& count : pending_signal_counts) count = 0;
}

}  // namespace shinku
