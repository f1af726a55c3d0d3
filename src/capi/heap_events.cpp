// A hook may look at the object and call much of the API, so allocations are queued, and told of when their thread next
// enters an extension, or after some thousands.
#include "capi/heap_events.h"

#include <algorithm>
#include <mutex>
#include <unordered_set>

#include "capi/frame.h"
#include "core/exception/backtrace.h"
#include "heap/collector.h"
#include "heap/observer.h"
#include "heap/world.h"
#include "ruby/debug.h"
#include "runtime/calls/function.h"
#include "runtime/modules/method.h"
#include "runtime/threads/thread.h"

namespace shinku::capi {

constinit thread_local const HeapEvent* heap_event;
constinit thread_local bool has_untold_allocations;

namespace {

constexpr size_t most_untold_allocations = 4096;

struct Allocation {
  Cell* cell;
  Cell* thread;
  ProfiledStack stack;
};

struct Watching {
  std::vector<HeapHook*> hooks;  // It changes with the world stopped.
  std::mutex mutex;
  std::vector<Allocation> untold;
  std::vector<Allocation> being_told;  // By the holder of the lock.
  std::unordered_set<Cell*> mortal;    // Those whose death is to be told.
};
Watching* watching;
std::atomic<bool> has_linked_frames;
std::atomic<Deadline> linked_frames_used_at;
constexpr Deadline time_until_compiling = 1000 * millisecond;

bool is_watched(rb_event_flag_t events) {
  return std::ranges::any_of(watching->hooks, [=](const HeapHook* hook) { return (hook->events & events) != 0; });
}

void tell(const HeapEvent& event) {
  const HeapEvent* outer = std::exchange(heap_event, &event);
  for (size_t index = 0; index < watching->hooks.size(); index++) {
    HeapHook* hook = watching->hooks[index];
    if ((hook->events & event.flag) == 0) continue;
    if (hook->takes_event) {
      std::bit_cast<RawEventHook>(hook->plain_function)(hook->data, std::bit_cast<rb_trace_arg_struct*>(hook));
    } else if (hook->plain_function) {
      hook->plain_function(event.flag, hook->data, nil, Symbol(), boolean(false));
    } else {
      hook->trace_point_function(as_word(hook), std::bit_cast<void*>(hook->data));
    }
  }
  heap_event = outer;
}

bool is_object(const Cell* cell) {
  return cell->type != CellType::free && is_ruby_type(cell->type) && is_kind_of(cell, classes.basic_object);
}

void queue_allocation(const void* cell) {
  if (heap_event || current.in_trace_hook || !current.thread) return;
  Allocation allocation{static_cast<Cell*>(const_cast<void*>(cell)), current.thread, {}};
  auto add = [](const ProfiledFrame& frame, void* stack) {
    static_cast<ProfiledStack*>(stack)->push_back(frame);
    return true;
  };
  if (has_linked_frames) walk_linked_frames(add, &allocation.stack);
  has_untold_allocations = true;
  std::lock_guard guard(watching->mutex);
  watching->untold.push_back(std::move(allocation));
  // A hook that wants stacks gets its chance to say so at once.
  size_t count = watching->untold.size();
  static bool is_first = true;
  if (std::exchange(is_first, false) || count % most_untold_allocations == 0)
    rb_postponed_job_register_one(
        0, [](void*) {}, nullptr);
}

void trace(Tracer& tracer) {
  for (HeapHook* hook : watching->hooks) tracer.visit(hook);
  for (const auto* list : {&watching->untold, &watching->being_told}) {
    for (const Allocation& allocation : *list) {
      tracer.visit(allocation.cell);
      tracer.visit(allocation.thread);
      for (const ProfiledFrame& frame : allocation.stack) {
        tracer.visit(frame.code);
        tracer.visit(frame.function);
      }
    }
  }
}

void tell_of_deaths(heap::Collection) {
  std::erase_if(watching->mortal, [](Cell* cell) {
    if (heap::is_live(cell)) return false;
    tell({RUBY_INTERNAL_EVENT_FREEOBJ, cell});
    return true;
  });
  // Threads that have ended tell nothing more.
  std::erase_if(watching->untold,
                [](const Allocation& each) { return !static_cast<Thread*>(each.thread)->is_alive(); });
}

void start_watching();

void switch_compiler(void* /*data*/) {
  if (!watching) start_watching();
  primitive("extension_interpret_only", {boolean(has_linked_frames)});
}

// No function says that a profiler has stopped.
void compile_again_if_unwatched() {
  bool is_over = has_linked_frames && !is_watched(RUBY_INTERNAL_EVENT_NEWOBJ) &&
                 monotonic_now() - linked_frames_used_at > time_until_compiling;
  if (is_over && has_linked_frames.exchange(false)) rb_postponed_job_register_one(0, switch_compiler, nullptr);
}

void tell_of_collection(heap::CollectionPhase phase) {
  if (phase == heap::CollectionPhase::started) tell({RUBY_INTERNAL_EVENT_GC_ENTER});
  constexpr rb_event_flag_t flags[] = {RUBY_INTERNAL_EVENT_GC_START, RUBY_INTERNAL_EVENT_GC_END_MARK,
                                       RUBY_INTERNAL_EVENT_GC_END_SWEEP};
  tell({flags[static_cast<int>(phase)]});
  if (phase != heap::CollectionPhase::ended) return;
  tell({RUBY_INTERNAL_EVENT_GC_EXIT});
  compile_again_if_unwatched();
}

void start_watching() {
  watching = new Watching;
  heap::add_roots(trace);
  heap::add_weak_sweeper(tell_of_deaths);
  heap::collection_observer = tell_of_collection;
}

template <class T>
T* if_live(const void* word, CellType type) {
  bool is_cell = heap::contains(word) && reinterpret_cast<uintptr_t>(word) % heap::granule == 0;
  return is_cell && static_cast<const Cell*>(word)->type == type ? static_cast<T*>(const_cast<void*>(word)) : nullptr;
}

}  // namespace

void tell_of_allocations() {
  if (heap_event || !watching->being_told.empty()) return;
  has_untold_allocations = false;
  {
    std::lock_guard guard(watching->mutex);
    auto own = std::ranges::stable_partition(watching->untold,
                                             [](const Allocation& each) { return each.thread != current.thread; });
    std::ranges::move(own, std::back_inserter(watching->being_told));
    watching->untold.erase(own.begin(), own.end());
  }
  Value outcome = guarded([]() -> VALUE {
    for (const Allocation& allocation : watching->being_told) {
      if (!is_object(allocation.cell)) continue;
      if (is_watched(RUBY_INTERNAL_EVENT_FREEOBJ)) watching->mortal.insert(allocation.cell);
      tell({RUBY_INTERNAL_EVENT_NEWOBJ, allocation.cell, allocation.stack.empty() ? nullptr : &allocation.stack});
    }
    return nil;
  });
  heap_event = nullptr;
  watching->being_told.clear();
  ok(outcome);
}

bool is_enabled(const HeapHook* hook) { return watching && std::ranges::count(watching->hooks, hook) != 0; }

void set_enabled(HeapHook* hook, bool is_on) {
  if (!watching) start_watching();
  if (has_untold_allocations) tell_of_allocations();
  if (is_on == is_enabled(hook)) return;
  heap::StoppedWorld stopped;
  constexpr rb_event_flag_t about_objects = RUBY_INTERNAL_EVENT_NEWOBJ | RUBY_INTERNAL_EVENT_FREEOBJ;
  if (is_on && (hook->events & RUBY_INTERNAL_EVENT_FREEOBJ) != 0) {
    heap::for_each_cell(
        [](Cell* cell, void*) {
          if (is_object(cell)) watching->mortal.insert(cell);
        },
        nullptr);
  }
  is_on ? watching->hooks.push_back(hook) : void(std::erase(watching->hooks, hook));
  if ((hook->events & about_objects) != 0)
    heap::set_allocation_observer(is_watched(about_objects) ? queue_allocation : nullptr);
  if (!is_watched(RUBY_INTERNAL_EVENT_FREEOBJ)) watching->mortal.clear();
  if (!is_watched(about_objects)) watching->untold.clear();
}

int remove_heap_hooks(rb_event_hook_func_t function, Value data) {
  int count = 0;
  for (size_t index = watching ? watching->hooks.size() : 0; index-- > 0;) {
    HeapHook* hook = watching->hooks[index];
    if (hook->plain_function != function || !(data.is_undefined() || data == hook->data)) continue;
    set_enabled(hook, false);
    count++;
  }
  return count;
}

void ask_for_linked_frames() {
  linked_frames_used_at = monotonic_now();
  if (!has_linked_frames.exchange(true)) rb_postponed_job_register_one(0, switch_compiler, nullptr);
}

// A signal may find a frame half made, so nothing is taken on trust.
[[gnu::no_sanitize("address")]] void walk_linked_frames(bool (*visit)(const ProfiledFrame&, void*), void* data) {
  auto floor = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  for (const Frame* frame = current.frame;; frame = frame->caller) {
    auto address = reinterpret_cast<uintptr_t>(frame);
    if (address <= floor || address + sizeof(Frame) > current.stack_base) return;
    floor = address;
    auto* function = if_live<Function>(frame->function, CellType::function);
    Context* context = if_live<Context>(frame->context, CellType::method);
    if (!context) context = if_live<Context>(frame->context, CellType::context);
    if (!context || function != frame->function) continue;
    if (!is_visible({function, 0, context})) continue;
    if (function && function->is_core()) function = nullptr;
    bool has_place = function && frame->pc >= function->code && frame->pc < function->image->code.end();
    int line = has_place  ? function->image->line_at(frame->pc - function->code)
               : function ? function->image->start.line
                          : 0;
    Cell* method = context->method;
    if (!visit({method ? method : frame->function, function, line}, data)) return;
  }
}

}  // namespace shinku::capi
