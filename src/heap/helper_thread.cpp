#include "heap/helper_thread.h"

#include <pthread.h>

#include <csignal>
#include <memory>

namespace shinku {

bool start_helper_thread(const char* name, void (*run)(void* data), void* data) {
  struct Start {
    void (*run)(void* data);
    void* data;
  };
  auto enter = [](void* argument) -> void* {
    std::unique_ptr<Start> start(static_cast<Start*>(argument));
    start->run(start->data);
    return nullptr;
  };
  auto* start = new Start{run, data};
  // It inherits this mask.
  sigset_t all;
  sigset_t earlier;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &earlier);
  pthread_t thread = 0;
  bool has_started = pthread_create(&thread, nullptr, enter, start) == 0;
  pthread_sigmask(SIG_SETMASK, &earlier, nullptr);
  if (!has_started) {
    delete start;
    return false;
  }
  pthread_setname_np(thread, name);
  pthread_detach(thread);
  return true;
}

}  // namespace shinku
