// Nothing here allocates or takes a lock. The state may be anything, so the safest parts come first, and a second fault
// ends the process at once.
#include "runtime/errors/crash_report.h"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "heap/processor.h"
#include "runtime/calls/function.h"
#include "runtime/errors/backtrace.h"
#include "runtime/threads/interrupted_registers.h"
#include "runtime/threads/thread_state.h"
#include "runtime/values/string.h"
#include "runtime/values/symbol.h"

namespace shinku {

namespace {

constexpr int most_frames = 60;
constexpr int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};

template <class... Arguments>
void print(const char* format, Arguments... arguments) {
  char line[1024];
  int length = std::snprintf(line, sizeof line, format, arguments...);
  [[maybe_unused]] auto written = write(STDERR_FILENO, line, std::min<size_t>(length, sizeof line - 1));
}

void print_native_frame(uintptr_t address) {
  Dl_info found{};
  if (dladdr(reinterpret_cast<void*>(address), &found) == 0) return print("  0x%zx (compiled Ruby)\n", address);
  print("  %s +0x%zx %s\n", found.dli_fname, address - reinterpret_cast<uintptr_t>(found.dli_fbase),
        found.dli_sname ? found.dli_sname : "");
}

bool is_on_stack(uintptr_t frame, uintptr_t above) {
  return frame >= above && frame < current.stack_base && frame % 8 == 0;
}

void print_native_frames(NativePosition position) {
  print_native_frame(position.instruction);
  uintptr_t above = position.stack_pointer;
  uintptr_t frame = position.frame_pointer;
  for (int count = 0; count < most_frames && is_on_stack(frame, above); count++) {
    const auto* words = reinterpret_cast<const uintptr_t*>(frame);
    print_native_frame(processor::without_signature(words[1]));
    above = frame + 1;
    frame = words[0];
  }
}

void print_ruby_frames(NativePosition native) {
  uintptr_t frame = native.frame_pointer;
  StackPosition position{current.frame,
                         is_on_stack(frame, native.stack_pointer) ? reinterpret_cast<void*>(frame) : nullptr,
                         current.stack_base};
  int count = 0;
  walk_frames(
      [&](const FrameView& view) {
        if (!is_visible(view)) return true;
        std::string_view name = view.context->method ? text_of(view.context->method->original_name) : "<main>";
        std::string_view path = view.is_user_code() ? view.function->unit->path->bytes() : "(built in)";
        print("  %.*s:%d:in '%.*s'\n", static_cast<int>(path.size()), path.data(),
              view.is_user_code() ? view.line() : 0, static_cast<int>(name.size()), name.data());
        return ++count < most_frames;
      },
      &position);
}

void report(int number, siginfo_t* fault, void* context) {
  mcontext_t& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
  if (number == SIGSEGV && recover_from_fault && recover_from_fault(fault->si_addr, machine)) return;
  for (int each : fatal_signals) signal(each, SIG_DFL);
  print(
      "shinku: [BUG] %s at 0x%zx\n\n%s", sigdescr_np(number), reinterpret_cast<uintptr_t>(fault->si_addr),
      "This is a fault in Shinku, or in a C extension if one is named first below. Please report it to their\n"
      "maintainers, with this text, the output of `shinku -v`, and the smallest program that shows it. Say whether it\n"
      "goes away with --no-jit or --gvl. `addr2line -Cife FILE OFFSET` names a native frame.\n");
  print("\n%s\n", "Native backtrace:");
  print_native_frames(position_of(machine));
  if (current.thread) {
    print("\n%s\n", "Ruby backtrace:");
    print_ruby_frames(position_of(machine));
  }
  ::raise(number);
}

}  // namespace

void install_crash_report() {
  struct sigaction action {};
  action.sa_sigaction = report;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (int number : fatal_signals) sigaction(number, &action, nullptr);
}

CrashStack::CrashStack() {
  stack_t stack{room_, 0, sizeof room_};
  sigaltstack(&stack, nullptr);
}

CrashStack::~CrashStack() {
  stack_t none{nullptr, SS_DISABLE, 0};
  sigaltstack(&none, nullptr);
}

}  // namespace shinku
