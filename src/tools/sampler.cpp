// Shinku::Sampler, under lib/shinku/profiler.rb. It weighs stacks by nanoseconds or by allocations.
//
// A helper thread signals each running thread every 5 ms, and the handler adds that thread's stack to the tree.
// A thread that waits gets no signal: it adds its stack when the wait is over.
#include <ucontext.h>
#include <unistd.h>

#include <csignal>
#include <thread>
#include <utility>

#include "heap/collector.h"
#include "heap/helper_thread.h"
#include "heap/observer.h"
#include "heap/waiting.h"
#include "heap/world.h"
#include "jit/sampling.h"
#include "loader/extension.h"
#include "runtime/calls/builtin.h"
#include "runtime/parallel/turns.h"
#include "runtime/threads/thread.h"
#include "runtime/threads/wait_observer.h"
#include "runtime/values/array.h"
#include "tools/call_tree.h"

namespace shinku {

namespace {

using Kind = StackEntry::Kind;

// On a virtual machine, waking the helper and delivering its signal take about 70 microseconds.
constexpr std::chrono::nanoseconds interval = std::chrono::milliseconds(5);

struct Session {
  CallTree tree;
  Deadline start = monotonic_now();
  // These have no header yet when they are observed, so the next collection tells their classes.
  std::vector<std::pair<uint32_t, const Cell*>> unclassified;
  bool is_over = false;
};
Session* session;
std::atomic_flag is_locked;
std::atomic<uint32_t> session_number;

// Of this thread. It owes the tree the time that it has run since then, and what it has waited in short spells.
constinit thread_local Deadline accounted_until;
constinit thread_local int64_t unrecorded_waiting;
constinit thread_local uint32_t accounted_session;
constinit thread_local volatile bool holds_lock;

// The holder never blocks. A signal handler does not ask while its own thread holds it.
class SessionLock {
 public:
  SessionLock() {
    holds_lock = true;
    while (!spin_until([] { return !is_locked.test_and_set(std::memory_order_acquire); })) std::this_thread::yield();
  }
  SessionLock(const SessionLock&) = delete;
  ~SessionLock() {
    is_locked.clear(std::memory_order_release);
    holds_lock = false;
  }

  [[nodiscard]] static bool is_recording() { return session && !session->is_over && current.thread; }
};

StackEntry activity(const char* name) { return {Kind::activity, reinterpret_cast<uintptr_t>(name), 0}; }

[[gnu::always_inline]] inline NativePosition here() {
  auto frame = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  return {0, frame, frame};
}

void open_account(Deadline since) {
  if (std::exchange(accounted_session, session_number) == session_number) return;
  accounted_until = std::max(since, session->start);
  unrecorded_waiting = 0;
}

void on_tick(int /*number*/, siginfo_t* /*info*/, void* context) {
  if (holds_lock || !current.thread || current_thread()->state != Thread::State::running) return;
  SessionLock lock;
  if (!SessionLock::is_recording()) return;
  const greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  auto read = [&](int name) { return static_cast<uintptr_t>(registers[name]); };
  Deadline now = monotonic_now();
  open_account(now - interval.count());
  uint32_t node = add_own_stack(session->tree, {read(REG_RIP), read(REG_RSP), read(REG_RBP)});
  if (heap::is_collecting()) node = session->tree.child_of(node, activity("(collecting garbage)"));
  session->tree.add_weight(node, std::max<int64_t>(now - std::exchange(accounted_until, now), 0));
}

void after_wait(Deadline start) {
  SessionLock lock;
  if (!SessionLock::is_recording()) return;
  open_account(start);
  int64_t duration = std::max<int64_t>(monotonic_now() - std::max(start, accounted_until), 0);
  accounted_until += duration;
  if ((unrecorded_waiting += duration) < interval.count()) return;
  uint32_t node = session->tree.child_of(add_own_stack(session->tree, here()), activity("(waiting)"));
  session->tree.add_weight(node, std::exchange(unrecorded_waiting, 0));
}

void on_allocation(const void* cell) {
  SessionLock lock;
  if (!SessionLock::is_recording()) return;
  session->unclassified.emplace_back(add_own_stack(session->tree, here()), static_cast<const Cell*>(cell));
}

StackEntry kind_of_cell(const Cell* cell) {
  if (cell->type == CellType::env) return activity("(variables that a block can see)");
  if (cell->type == CellType::values || cell->type == CellType::bytes) return activity("(buffer)");
  bool is_object = cell->type != CellType::free && is_ruby_type(cell->type) && cell->shape_id != 0;
  Module* klass = is_object ? dispatch_class_of(cell) : nullptr;
  return klass ? StackEntry{Kind::object, Value(class_of(cell)).bits(), 0} : activity("(internal)");
}

// The world is stopped.
void classify_allocations() {
  CallTree& tree = session->tree;
  for (auto [node, cell] : session->unclassified) tree.add_weight(tree.child_of(node, kind_of_cell(cell)), 1);
  session->unclassified.clear();
}

void trace_session(Tracer& tracer) {
  SessionLock lock;
  if (!session) return;
  classify_allocations();
  session->tree.trace(tracer);
}

[[gnu::no_sanitize("thread")]] void signal_if_running(ThreadState* state) {
  const auto* thread = static_cast<Thread*>(state->thread);
  if (thread && thread->state == Thread::State::running) tgkill(getpid(), thread->native_id, SIGPROF);
}

void tick(void* number) {
  while (session_number == reinterpret_cast<uintptr_t>(number)) {
    heap::for_each_thread(signal_if_running);
    std::this_thread::sleep_for(interval);
  }
}

// The handler stays, as a signal may still be on its way at the end.
bool start_clock() {
  struct sigaction action {};
  action.sa_sigaction = on_tick;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigfillset(&action.sa_mask);
  sigaction(SIGPROF, &action, nullptr);
  if (!start_helper_thread("shinku-profiler", tick, reinterpret_cast<void*>(uintptr_t{session_number}))) return false;
  wait_observer = after_wait;
  return true;
}

void discard_session() {
  jit::stop_sampling();
  SessionLock lock;
  delete std::exchange(session, nullptr);
}

// The child of a fork has no clock, and its one thread may have been the only one not to hold the lock.
void forget_session_in_child() {
  is_locked.clear();
  session = nullptr;
}

Value start(Value /*self*/, Value counts_allocations) {
  run_alone();
  if (session) return raise(classes.runtime_error, "the profiler is running already");
  jit::start_sampling();
  {
    SessionLock lock;
    session = new Session;
    session_number++;
  }
  if (!session->tree.has_memory() || (!counts_allocations.is_truthy() && !start_clock())) {
    discard_session();
    return raise(classes.runtime_error, "the profiler got no memory or no thread");
  }
  if (counts_allocations.is_truthy()) heap::set_allocation_observer(on_allocation);
  return Value::nil();
}

// nil if it is not running.
Value stop(Value /*self*/) {
  run_alone();
  if (!session) return Value::nil();
  {
    SessionLock lock;
    session->is_over = true;
    session_number++;
  }
  wait_observer = nullptr;
  heap::set_allocation_observer(nullptr);
  Array* described = describe_call_tree(session->tree);
  discard_session();
  return described;
}

}  // namespace

EXTENSION("shinku/sampler") {
  Module* sampler = TRY(open_extension_module(TRY(open_extension_module(classes.object, "Shinku")), "Sampler"));
  heap::add_roots(trace_session);
  pthread_atfork(nullptr, nullptr, forget_session_in_child);
  define_singleton_method(sampler, "start", start);
  define_singleton_method(sampler, "stop", stop);
  return success;
}

}  // namespace shinku
