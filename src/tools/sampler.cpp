// Shinku::Sampler, under lib/shinku/profiler/session.rb. It weighs stacks by allocations, or by nanoseconds of the
// wall's clock or of each thread's own.
//
// A thread gets a signal every 5 ms of that clock, and the handler adds its stack to the tree. A thread that waits gets
// none: for wall time, it adds its stack when the wait is over.
#include <fcntl.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <csignal>
#include <thread>
#include <utility>

#include "heap/collector.h"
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
#include "system/result.h"
#include "tools/call_tree.h"
#include "tools/sample_clock.h"

namespace shinku {

namespace {

using Kind = StackEntry::Kind;

int64_t processor_now() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::nanoseconds(std::chrono::seconds(time.tv_sec)).count() + time.tv_nsec;
}

struct Session {
  bool measures_wall;
  CallTree tree;
  Deadline start = measures_wall ? monotonic_now() : -sample_interval.count();
  // These have no header yet when they are observed, so the next collection tells their classes.
  std::vector<std::pair<uint32_t, const Cell*>> unclassified;
  bool is_over = false;

  [[nodiscard]] int64_t now() const { return measures_wall ? monotonic_now() : processor_now(); }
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
  if (holds_lock || !current.thread) return;
  bool is_running = current_thread()->state == Thread::State::running;
  SessionLock lock;
  if (!SessionLock::is_recording() || (session->measures_wall && !is_running)) return;
  int64_t now = session->now();
  open_account(now - sample_interval.count());
  uint32_t node = add_own_stack(session->tree, position_of(static_cast<ucontext_t*>(context)->uc_mcontext));
  if (is_running && heap::is_collecting()) node = session->tree.child_of(node, activity("(collecting garbage)"));
  session->tree.add_weight(node, std::max<int64_t>(now - std::exchange(accounted_until, now), 0));
}

void after_wait(Deadline start) {
  SessionLock lock;
  if (!SessionLock::is_recording() || !session->measures_wall) return;
  open_account(start);
  int64_t duration = std::max<int64_t>(monotonic_now() - std::max(start, accounted_until), 0);
  accounted_until += duration;
  if ((unrecorded_waiting += duration) < sample_interval.count()) return;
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

// The handler stays, as a signal may still be on its way at the end.
bool start_clock() {
  struct sigaction action {};
  action.sa_sigaction = on_tick;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigfillset(&action.sa_mask);
  sigaction(SIGPROF, &action, nullptr);
  if (!start_sample_clock(session->measures_wall)) return false;
  if (session->measures_wall) wait_observer = after_wait;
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

// The measure is :processor, :wall or :allocations. Primitive.tell_process_watcher calls the watcher.
Value start(Value /*self*/, Value measure, Value watcher) {
  bool counts_allocations = measure == "allocations"_sym;
  run_alone();
  if (session) return raise(classes.runtime_error, "the profiler is running already");
  jit::start_sampling();
  {
    SessionLock lock;
    session = new Session{measure == "wall"_sym};
    session_number++;
    open_account(session->now());
  }
  if (!session->tree.has_memory() || (!counts_allocations && !start_clock())) {
    discard_session();
    return raise(classes.runtime_error, "the profiler got no memory or no thread");
  }
  if (counts_allocations) heap::set_allocation_observer(on_allocation);
  set_ivar(classes.kernel, "process_watcher"_sym, watcher);
  return Value::nil();
}

Value stop(Value /*self*/) {
  run_alone();
  set_ivar(classes.kernel, "process_watcher"_sym, Value::nil());
  if (!session) return new_array();
  {
    SessionLock lock;
    session->is_over = true;
    session_number++;
  }
  stop_sample_clock();
  wait_observer = nullptr;
  heap::set_allocation_observer(nullptr);
  // Describing walks the heap, which a child that ends at once is spared.
  Array* described = session->tree.nodes().size() > 1 ? describe_call_tree(session->tree) : new_array();
  discard_session();
  return described;
}

// The descriptor of a file in memory that every write appends to, or nil.
Value shared_file(Value /*self*/) {
  int descriptor = memfd_create("shinku-profile", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  if (descriptor < 0) return Value::nil();
  fcntl(descriptor, F_SETFL, O_APPEND);
  return Value::fixnum(descriptor);
}

// Writing fails from then on, in every process.
Value seal(Value /*self*/, ToInt descriptor) {
  return result_or_errno(fcntl(static_cast<int>(descriptor), F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW));
}

}  // namespace

EXTENSION("shinku/sampler") {
  Module* sampler = TRY(open_extension_module(TRY(open_extension_module(classes.object, "Shinku")), "Sampler"));
  heap::add_roots(trace_session);
  pthread_atfork(nullptr, nullptr, forget_session_in_child);
  define_singleton_method(sampler, "start", start);
  define_singleton_method(sampler, "stop", stop);
  define_singleton_method(sampler, "shared_file", shared_file);
  define_singleton_method(sampler, "seal", seal);
  return success;
}

}  // namespace shinku
