// Telling profilers when threads get and lose their turns.
#include <array>
#include <list>
#include <mutex>
#include <unordered_map>

#include "capi/api.h"
#include "heap/collector.h"
#include "ruby/thread.h"
#include "runtime/threads/thread_state.h"
#include "runtime/threads/wait_observer.h"

using namespace shinku;
using namespace shinku::capi;

struct rb_internal_thread_event_hook {
  rb_internal_thread_event_callback function;
  rb_event_flag_t events;
  void* data;
};

namespace {

struct Shared {
  std::mutex hooks_mutex;  // Held while they run, as CRuby's lock keeps most of them apart.
  std::list<rb_internal_thread_event_hook> hooks;
  std::mutex pointers_mutex;
  std::unordered_map<const Cell*, std::array<void*, RB_INTERNAL_THREAD_SPECIFIC_KEY_MAX>> pointers;
  int key_count = 0;
};

Shared& shared() {
  static Shared* all = [] {
    pthread_atfork(nullptr, nullptr, [] {
      new (&shared().hooks_mutex) std::mutex;
      new (&shared().pointers_mutex) std::mutex;
    });
    return new Shared;
  }();
  return *all;
}

void run_hooks(TurnEvent event) {
  if (!current.thread) return;
  rb_event_flag_t flag = 1U << static_cast<int>(event);
  rb_internal_thread_event_data_t facts{std::bit_cast<VALUE>(current.thread)};
  std::lock_guard guard(shared().hooks_mutex);
  for (const rb_internal_thread_event_hook& hook : shared().hooks) {
    if ((hook.events & flag) != 0) hook.function(flag, &facts, hook.data);
  }
}

void forget_dead_threads(heap::Collection) {
  std::lock_guard guard(shared().pointers_mutex);
  std::erase_if(shared().pointers, [](const auto& entry) { return !heap::is_live(entry.first); });
}

}  // namespace

rb_internal_thread_event_hook_t* rb_internal_thread_add_event_hook(rb_internal_thread_event_callback function,
                                                                   rb_event_flag_t events, void* data) {
  std::lock_guard guard(shared().hooks_mutex);
  turn_observer = run_hooks;
  shared().hooks.push_back({function, events, data});
  return &shared().hooks.back();
}

bool rb_internal_thread_remove_event_hook(rb_internal_thread_event_hook_t* hook) {
  std::lock_guard guard(shared().hooks_mutex);
  size_t removed = shared().hooks.remove_if([hook](const auto& each) { return &each == hook; });
  if (shared().hooks.empty()) turn_observer = nullptr;
  return removed != 0;
}

rb_internal_thread_specific_key_t rb_internal_thread_specific_key_create() {
  int& count = shared().key_count;
  if (count == RB_INTERNAL_THREAD_SPECIFIC_KEY_MAX)
    fail(classes.thread_error, "rb_internal_thread_specific_key_create() is called more than ", count, " times");
  if (count == 0) heap::add_weak_sweeper(forget_dead_threads);
  return count++;
}

void* rb_internal_thread_specific_get(VALUE thread, rb_internal_thread_specific_key_t key) {
  std::lock_guard guard(shared().pointers_mutex);
  return shared().pointers[thread.as_cell()][key];
}

void rb_internal_thread_specific_set(VALUE thread, rb_internal_thread_specific_key_t key, void* data) {
  std::lock_guard guard(shared().pointers_mutex);
  shared().pointers[thread.as_cell()][key] = data;
}
