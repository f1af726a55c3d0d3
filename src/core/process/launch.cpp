// Starting programs. launch.rb reads the arguments of spawn and exec, and leaves a plan in hidden variables.
#include <fcntl.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <csignal>
#include <string>
#include <vector>

#include "core/io/stream.h"
#include "core/process/descriptors.h"
#include "core/system/system_call.h"
#include "heap/world.h"
#include "runtime/parallel/turns.h"
#include "runtime/values/array.h"

namespace shinku {
namespace {

// A list of C strings with a null at the end.
class StringList {
 public:
  explicit StringList(Value array) {
    for (Value string : array.as<Array>()->elements()) strings_.emplace_back(string.as<String>()->bytes());
    for (std::string& string : strings_) pointers_.push_back(string.data());
    pointers_.push_back(nullptr);
  }
  StringList(const StringList&) = delete;
  char** data() { return pointers_.data(); }

 private:
  std::vector<std::string> strings_;
  std::vector<char*> pointers_;
};

struct Redirection {
  enum Kind : uint8_t { from_parent, from_child, closed } kind;
  int target;
  int source;
  int spare = -1;
};

struct Limit {
  int resource;
  rlimit values;
};

struct Failure {
  int number;
  Symbol subject;  // The variable of the plan that the message names.
};

// Everything is prepared here, because the child of vfork shares this process's memory and may not allocate.
class Launch {
 public:
  explicit Launch(Value plan)
      : plan_(plan),
        arguments_(part("arguments"_sym)),
        environment_(part("environment"_sym)),
        program_(part("program"_sym).as<String>()->bytes()),
        group_(number("process_group"_sym)),
        mask_(number("umask"_sym)),
        user_id_(number("uid"_sym)),
        group_id_(number("gid"_sym)),
        closes_others_(part("closes_others"_sym).is_truthy()),
        takes_terminal_(part("takes_terminal"_sym).is_truthy()) {
    if (auto* folder = part("folder"_sym).try_as<String>()) folder_ = folder->bytes();
    for (Value row : part("limits"_sym).as<Array>()->elements()) {
      auto at = [&](size_t index) { return integer_low_bits(row.as<Array>()->at(index)); };
      limits_.push_back({static_cast<int>(at(0)), {at(1), at(2)}});
    }
    for (Value row : part("redirections"_sym).as<Array>()->elements()) {
      Values cells = row.as<Array>()->elements();
      auto kind = cells[1] == "parent"_sym  ? Redirection::from_parent
                  : cells[1] == "child"_sym ? Redirection::from_child
                                            : Redirection::closed;
      redirections_.push_back({kind, static_cast<int>(cells[0].as_fixnum()), static_cast<int>(cells[2].as_fixnum())});
      highest_target_ = std::max(highest_target_, redirections_.back().target);
    }
    script_arguments_ = {const_cast<char*>("sh"), program_.data()};
    for (char** argument = arguments_.data(); *argument++;) script_arguments_.push_back(*argument);
  }

  // Returns only if it fails.
  Failure run() {
    if (group_ && setpgid(0, static_cast<pid_t>(*group_)) != 0) return {errno, program_name_};
    for (const Limit& limit : limits_) {
      if (setrlimit(limit.resource, &limit.values) != 0) return {errno, program_name_};
    }
    if (mask_) umask(*mask_);
    if (!redirect()) return {errno, program_name_};
    if (takes_terminal_ && (setsid() < 0 || ioctl(STDIN_FILENO, TIOCSCTTY, 0) != 0)) return {errno, program_name_};
    if (folder_ && chdir(folder_->c_str()) != 0) return {errno, folder_name_};
    // The C library's own functions would ask the parent's threads to change too.
    if (group_id_ && syscall(SYS_setgid, *group_id_) != 0) return {errno, program_name_};
    if (user_id_ && syscall(SYS_setuid, *user_id_) != 0) return {errno, program_name_};
    execve(program_.c_str(), arguments_.data(), environment_.data());
    if (errno == ENOEXEC) execve("/bin/sh", script_arguments_.data(), environment_.data());
    return {errno, program_name_};
  }

  // Gives a descriptor a number that no redirection mentions.
  [[nodiscard]] int move_aside(int descriptor) const {
    int highest = highest_target_;
    for (const Redirection& each : redirections_) highest = std::max(highest, each.source);
    int moved = highest < INT_MAX ? fcntl(descriptor, F_DUPFD_CLOEXEC, highest + 1) : -1;
    close(descriptor);
    return moved;
  }

  Unwind raise_failure(Failure failure) const { return raise_errno(failure.number, {part(failure.subject)}); }

  // For an exec that fails: this process goes on with the descriptors that it had.
  std::vector<std::pair<int, int>> save_targets() {
    std::vector<std::pair<int, int>> saved;
    for (const Redirection& each : redirections_) {
      bool is_only_inherited = each.kind == Redirection::from_parent && each.source == each.target;
      if (!is_only_inherited) saved.emplace_back(each.target, copy_above_targets(each.target));
    }
    return saved;
  }
  void restore_targets(const std::vector<std::pair<int, int>>& saved) {
    for (auto [target, copy] : saved) {
      if (copy < 0) {
        close(target);
      } else {
        dup3(copy, target, target > STDERR_FILENO ? O_CLOEXEC : 0);
        close(copy);
      }
    }
    for (const Redirection& each : redirections_) close(each.spare);
  }

 private:
  [[nodiscard]] Value part(Symbol name) const { return get_ivar_or_nil(plan_, name); }
  [[nodiscard]] std::optional<int64_t> number(Symbol name) const {
    return part(name).is_fixnum() ? std::optional(part(name).as_fixnum()) : std::nullopt;
  }
  [[nodiscard]] int copy_above_targets(int descriptor) const {
    return fcntl(descriptor, F_DUPFD_CLOEXEC, highest_target_ + 1);
  }

  // All sources are first copied out of the way, since one may be another's target.
  bool redirect() {
    for (Redirection& each : redirections_) {
      if (each.kind == Redirection::from_parent && (each.spare = copy_above_targets(each.source)) < 0) return false;
    }
    if (closes_others_) close_on_exec_from(STDERR_FILENO + 1);
    for (const Redirection& each : redirections_) {
      if (each.kind == Redirection::from_parent && dup2(each.spare, each.target) < 0) return false;
    }
    for (const Redirection& each : redirections_) {
      if (each.kind == Redirection::from_child && dup2(each.source, each.target) < 0) return false;
    }
    for (const Redirection& each : redirections_) {
      if (each.kind == Redirection::closed) close(each.target);
    }
    // Ruby's pipes do not block, and few other programs expect that.
    for (int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
      int flags = fcntl(descriptor, F_GETFL);
      if (flags >= 0 && (flags & O_NONBLOCK) != 0) fcntl(descriptor, F_SETFL, flags & ~O_NONBLOCK);
    }
    return true;
  }

  Value plan_;
  StringList arguments_;
  StringList environment_;
  std::string program_;
  std::optional<int64_t> group_, mask_, user_id_, group_id_;
  bool closes_others_;
  bool takes_terminal_;  // It leads a new session, which its standard input controls.
  std::optional<std::string> folder_;
  std::vector<char*> script_arguments_;  // For a program with no #! line.
  std::vector<Limit> limits_;
  std::vector<Redirection> redirections_;
  int highest_target_ = STDERR_FILENO;
  Symbol program_name_ = "name"_sym;
  Symbol folder_name_ = "folder"_sym;
};

// A handler must not run in the child of vfork.
void remove_signal_handlers() {
  for (int number = 1; number < NSIG; number++) {
    struct sigaction action {};
    if (sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_DFL &&
        (action.sa_handler != SIG_IGN || number == SIGPIPE)) {
      signal(number, SIG_DFL);
    }
  }
}

// Returns the earlier mask.
sigset_t block_signals() {
  sigset_t all;
  sigset_t earlier;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &earlier);
  return earlier;
}

// An emulator such as qemu-user makes a fork of vfork. So until a child has been seen to share this process's memory,
// it also reports its failure through a pipe.
constinit std::atomic<bool> children_share_memory = false;

class FailurePipe {
 public:
  explicit FailurePipe(const Launch& launch) {
    int ends[2];
    if (children_share_memory || pipe2(ends, O_CLOEXEC) != 0) return;
    reading_ = launch.move_aside(ends[0]);
    writing_ = launch.move_aside(ends[1]);
  }
  FailurePipe(const FailurePipe&) = delete;

  void send(const Failure& failure) const { [[maybe_unused]] auto size = write(writing_, &failure, sizeof failure); }

  // It waits until the child has started its program or failed.
  void receive_and_close(Failure& failure) const {
    if (writing_ >= 0) close(writing_);
    if (reading_ < 0) return;
    [[maybe_unused]] auto size = children_share_memory ? 0 : read(reading_, &failure, sizeof failure);
    close(reading_);
  }

 private:
  int reading_ = -1;
  int writing_ = -1;
};

// Unlike fork, vfork takes no longer for a large heap.
[[gnu::noinline]] pid_t start_child(Launch& launch, Failure& failure) {
  sigset_t earlier = block_signals();
  FailurePipe pipe(launch);
  pid_t child = vfork();  // NOLINT(clang-analyzer-security.insecureAPI.vfork)
  if (child == 0) {
    children_share_memory = true;  // NOLINT(clang-analyzer-unix.Vfork)
    remove_signal_handlers();
    pthread_sigmask(SIG_SETMASK, &earlier, nullptr);
    failure = launch.run();
    pipe.send(failure);
    _exit(127);
  }
  if (child < 0) failure = {errno, "name"_sym};
  pipe.receive_and_close(failure);
  pthread_sigmask(SIG_SETMASK, &earlier, nullptr);
  return child;
}

}  // namespace

static Value spawn_plan(Value plan) {
  TRY(flush_all_streams());
  Launch launch(plan);
  Failure failure{};
  pid_t child = start_child(launch, failure);
  if (failure.number == 0) return Value::fixnum(child);
  if (child > 0) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    TRY(call_primitive("record_status"_sym, Value::fixnum(child), Value::fixnum(status)));
  }
  return launch.raise_failure(failure);
}

static Value exec_plan(Value plan) {
  TRY(flush_all_streams());
  Launch launch(plan);
  auto saved = launch.save_targets();
  Failure failure = launch.run();
  launch.restore_targets(saved);
  return launch.raise_failure(failure);
}

// The child's id, zero in the child, or minus errno.
static Value fork_process(Value /*self*/) {
  TRY(flush_all_streams());
  run_alone();
  heap::StoppedWorld stopped;
  sigset_t earlier = block_signals();  // Or the child would forget its first signals along with its parent's.
  pid_t child = fork();
  if (child == 0) become_only_thread();
  pthread_sigmask(SIG_SETMASK, &earlier, nullptr);
  return result_or_errno(child);
}

// [id, status], or zero if no child is ready yet, or minus errno.
static Value wait_for_child(ToInt id, ToInt flags) {
  int status = 0;
  Value child = TRY(blocking_result_or_errno([&]() -> long { return waitpid(id, &status, flags); }));
  return child.as_fixnum() > 0 ? array_of(child, Value::fixnum(status)) : child;
}

static pid_t known_process_id;

// Loggers and connection pools ask at each use.
static Value process_id(Value /*self*/) {
  [[maybe_unused]] static int registered = [] {
    known_process_id = getpid();
    return pthread_atfork(nullptr, nullptr, [] { known_process_id = getpid(); });
  }();
  return Value::fixnum(known_process_id);
}

BUILTINS {
  define_primitive("process_id", process_id);
  define_constants(classes.process, {SAME_NAME(WNOHANG), SAME_NAME(WUNTRACED)});
  define_global(
      "$?", [](Global*) { return get_ivar_or_nil(current_thread(), "last_status"_sym); }, nullptr);
  define_global(
      "$$", [](Global*) { return process_id(Value::nil()); }, nullptr);
  define_primitive("spawn_plan", spawn_plan);
  define_primitive("exec_plan", exec_plan);
  define_primitive("fork_process", fork_process);
  define_primitive("wait_for_child", wait_for_child);
}

}  // namespace shinku
