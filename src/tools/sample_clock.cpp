#include "tools/sample_clock.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <map>
#include <thread>
#include <utility>

#include "heap/helper_thread.h"
#include "heap/world.h"
#include "runtime/threads/thread.h"

namespace shinku {
namespace {

std::atomic<uintptr_t> clock_number;
std::atomic<bool> is_signalling;

// A signal by the wall's clock would mostly find a thread of a busy machine where it had lost its processor, such as
// just after waking another process. The kernel's timer of a thread's processor time has no such bias.
class ProcessorTimer {
 public:
  explicit ProcessorTimer(pid_t thread) {
    constexpr unsigned per_thread_scheduler_clock = 6;
    auto clock = static_cast<clockid_t>(~static_cast<unsigned>(thread) << 3 | per_thread_scheduler_clock);
    sigevent event{.sigev_signo = SIGPROF, .sigev_notify = SIGEV_THREAD_ID};
    event._sigev_un._tid = thread;
    if (syscall(SYS_timer_create, clock, &event, &id_) != 0) return;
    itimerspec times{{0, sample_interval.count()}, {0, sample_interval.count()}};
    syscall(SYS_timer_settime, id_, 0, &times, nullptr);
  }
  ProcessorTimer(const ProcessorTimer&) = delete;
  ~ProcessorTimer() {
    if (exists()) syscall(SYS_timer_delete, id_);
  }

  [[nodiscard]] bool exists() const { return id_ >= 0; }

 private:
  int id_ = -1;
};

// By id, whether each is running.
thread_local std::map<pid_t, bool>* seen_threads;

[[gnu::no_sanitize("thread")]] void note_thread(ThreadState* state) {
  const auto* thread = static_cast<Thread*>(state->thread);
  if (thread) (*seen_threads)[thread->native_id] = thread->state == Thread::State::running;
}

// A new thread is signalled at once, as it may end before a timer would fire.
template <bool ByWall>
void tick(void* number) {
  std::map<pid_t, ProcessorTimer> timers;
  while (clock_number == reinterpret_cast<uintptr_t>(number)) {
    std::map<pid_t, bool> threads;
    seen_threads = &threads;
    heap::for_each_thread(note_thread);
    seen_threads = nullptr;
    std::erase_if(timers, [&](const auto& entry) { return !threads.contains(entry.first); });
    for (auto [id, is_running] : threads) {
      bool has_timer = false;
      if (!ByWall) {
        auto [timer, is_new] = timers.try_emplace(id, id);
        has_timer = !is_new && timer->second.exists();
      }
      if (!is_running || has_timer) continue;
      is_signalling = true;
      if (clock_number == reinterpret_cast<uintptr_t>(number)) tgkill(getpid(), id, SIGPROF);
      is_signalling = false;
    }
    std::this_thread::sleep_for(sample_interval);
  }
}

}  // namespace

bool start_sample_clock(bool by_wall) {
  is_signalling = false;                                   // A fork may have left it set.
  auto* number = reinterpret_cast<void*>(++clock_number);  // NOLINT(performance-no-int-to-ptr)
  return start_helper_thread("shinku-profiler", by_wall ? tick<true> : tick<false>, number);
}

void stop_sample_clock() {
  clock_number++;
  while (is_signalling) std::this_thread::yield();
}

}  // namespace shinku
