#include "jit/compile_queue.h"

#include <pthread.h>

#include <chrono>
#include <condition_variable>
#include <csignal>
#include <mutex>

#include "heap/helper_thread.h"
#include "heap/outside.h"
#include "jit/passes/passes.h"
#include "jit/reports.h"

namespace shinku::jit {

namespace {

struct Queue {
  std::mutex mutex;
  std::condition_variable has_work;
  std::deque<std::shared_ptr<Job>> jobs;  // The first is being worked on.
};
Queue* queue;

constexpr size_t most_waiting_jobs = 12;
// Compiling this many takes megabytes, which malloc would keep.
constexpr size_t nodes_between_trims = 2000;
constexpr std::chrono::milliseconds time_between_tries{50};

[[noreturn]] void work(void* data) {
  auto* own = static_cast<Queue*>(data);
  auto has_job = [own] { return !own->jobs.empty(); };
  std::unique_lock lock(own->mutex);
  for (size_t untrimmed_nodes = 0;;) {
    while (untrimmed_nodes > nodes_between_trims && !has_job()) {
      lock.unlock();
      if (heap::try_returning_malloc_pages()) untrimmed_nodes = 0;
      lock.lock();
      own->has_work.wait_for(lock, time_between_tries, has_job);
    }
    own->has_work.wait(lock, has_job);
    Job* job = own->jobs.front().get();
    lock.unlock();
    untrimmed_nodes += job->graph->node_count();
    job->run();
    lock.lock();
    own->jobs.pop_front();
  }
}

// The child has no worker, so it gives up the unfinished jobs. They stay allocated, as one may be half changed.
void abandon_jobs() {
  if (!queue) return;
  for (const std::shared_ptr<Job>& job : queue->jobs) {
    if (job->is_done) continue;
    new (&job->code) MachineCode;
    job->is_done = true;
  }
  queue = nullptr;
}

bool start_worker() {
  [[maybe_unused]] static int registration = pthread_atfork(
      [] { queue ? queue->mutex.lock() : void(); }, [] { queue ? queue->mutex.unlock() : void(); }, abandon_jobs);
  auto fresh = std::make_unique<Queue>();
  if (!start_helper_thread("shinku-jit", work, fresh.get())) return false;
  queue = fresh.release();
  return true;
}

}  // namespace

void Job::run() {
  auto start = std::chrono::steady_clock::now();
  optimize(*graph, options.stress, is_dumped && options.dumps_passes ? &optimized_ir : nullptr);
  if (is_dumped && options.dumps_ir) optimized_ir += print_graph(*graph);
  code = generate_code(*graph, owner);
  graph.reset();
  seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  is_done = true;
}

bool is_backlogged() {
  if (!queue) return false;
  std::lock_guard lock(queue->mutex);
  return queue->jobs.size() > most_waiting_jobs;
}

void run_in_background(std::shared_ptr<Job> job) {
  if (!queue && !start_worker()) return job->run();
  std::lock_guard lock(queue->mutex);
  queue->jobs.push_back(std::move(job));
  queue->has_work.notify_one();
}

}  // namespace shinku::jit
