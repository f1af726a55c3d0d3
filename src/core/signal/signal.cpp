// What the process does with each signal. A handler only notes it: signal.rb runs later, on the main thread.
#include <unistd.h>

#include <csignal>

#include "core/system/system_call.h"
#include "runtime/threads/thread.h"
#include "runtime/values/hash.h"
#include "runtime/values/string.h"

namespace shinku {

static void note_signal(int number) {
  int saved_errno = errno;
  post_signal(number);
  errno = saved_errno;
}

// Unlike SIG_IGN, it is not passed on to the programs that this one runs.
static void do_nothing(int /*number*/) {}

// Returns the earlier handler, or SIG_ERR.
static sighandler_t install(int number, sighandler_t handler) {
  struct sigaction action {};
  struct sigaction earlier {};
  action.sa_handler = handler;
  return sigaction(number, &action, &earlier) == 0 ? earlier.sa_handler : SIG_ERR;
}

static constexpr int raising_signals[] = {SIGINT, SIGHUP, SIGTERM, SIGQUIT, SIGALRM, SIGUSR1, SIGUSR2};

static sighandler_t default_handler(int number) {
  for (int raising : raising_signals) {
    if (number == raising) return note_signal;
  }
  return number == SIGPIPE ? do_nothing : SIG_DFL;
}

// Signals that the parent ignores stay ignored.
static Value install_defaults(Value /*self*/) {
  for (int number = 1; number < SIGRTMIN; number++) {
    sighandler_t handler = default_handler(number);
    if (handler != SIG_DFL && install(number, handler) == SIG_IGN) install(number, SIG_IGN);
  }
  return Value::nil();
}

// The action is :trap, :ignore, :default or :system_default, and so is the earlier one that it returns. For
// SIGPIPE that is nil at first.
static Value set_action(ToInt number, ToSymbol action) {
  sighandler_t handler = action.value == "trap"_sym      ? note_signal
                         : action.value == "ignore"_sym  ? SIG_IGN
                         : action.value == "default"_sym ? default_handler(static_cast<int>(number))
                                                         : SIG_DFL;
  sighandler_t earlier = install(static_cast<int>(number), handler);
  if (earlier == SIG_ERR) return result_or_errno(-1);
  if (earlier == do_nothing) return Value::nil();
  if (earlier == SIG_IGN) return "ignore"_sym;
  return earlier == note_signal || number == SIGCHLD ? "default"_sym : "system_default"_sym;
}

static Value die_of_signal(ToInt number) {
  install(static_cast<int>(number), SIG_DFL);
  kill(getpid(), static_cast<int>(number));
  return Value::nil();
}

// A signal to this process goes to the calling thread, so that its handler has run by the time that this returns.
static Value send_signal(ToInt process, ToInt number) {
  bool is_own = process == getpid();
  Value result = result_or_errno(is_own ? tgkill(process, gettid(), number) : kill(process, number));
  TRY(take_interrupts(false));
  return result;
}

static Value signal_numbers(Value /*self*/) {
#define SIGNAL(name) \
  NamedNumber { #name, SIG##name }
  static constexpr NamedNumber signals[] = {
      {"EXIT", 0},  SIGNAL(HUP),   SIGNAL(INT),  SIGNAL(QUIT), SIGNAL(ILL),  SIGNAL(TRAP), SIGNAL(ABRT),
      SIGNAL(IOT),  SIGNAL(FPE),   SIGNAL(KILL), SIGNAL(BUS),  SIGNAL(SEGV), SIGNAL(SYS),  SIGNAL(PIPE),
      SIGNAL(ALRM), SIGNAL(TERM),  SIGNAL(URG),  SIGNAL(STOP), SIGNAL(TSTP), SIGNAL(CONT), SIGNAL(CHLD),
      SIGNAL(CLD),  SIGNAL(TTIN),  SIGNAL(TTOU), SIGNAL(IO),   SIGNAL(XCPU), SIGNAL(XFSZ), SIGNAL(VTALRM),
      SIGNAL(PROF), SIGNAL(WINCH), SIGNAL(USR1), SIGNAL(USR2), SIGNAL(PWR),  SIGNAL(POLL)};
  Hash* numbers = new_hash(std::size(signals));
  for (auto [name, number] : signals)
    TRY(numbers->store(deduplicate(new_string(name, EncodingId::us_ascii)), Value::fixnum(number)));
  return numbers;
}

BUILTINS {
  define_primitive("install_default_signal_handlers", install_defaults);
  define_primitive("set_signal_action", set_action);
  define_primitive("die_of_signal", die_of_signal);
  define_primitive("send_signal", send_signal);
  define_primitive("signal_numbers", signal_numbers);
}

}  // namespace shinku
