// Starts the runtime, loads the core library, and leaves the command line to program/.
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "heap/collector.h"
#include "loader/core_image.h"
#include "runtime/boot.h"
#include "runtime/calls/builtin.h"
#include "runtime/values/string.h"

extern "C" const char shinku_core_image[], shinku_core_image_end[];

namespace shinku {

// Otherwise the first file that the program opens would become one of them. Each becomes a pipe with no other end.
static void fill_closed_standard_streams() {
  for (int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    int ends[2];
    if (fcntl(descriptor, F_GETFD) >= 0 || pipe(ends) != 0) continue;
    dup2(ends[descriptor == STDIN_FILENO ? 0 : 1], descriptor);
    for (int end : ends) {
      if (end != descriptor) close(end);
    }
  }
}

static Value load_core_and_run() {
  TRY(run_core_image({shinku_core_image, shinku_core_image_end}));
  is_booting = false;
  has_booted = true;
  return call_primitive("main"_sym);
}

static int run() {
  boot_runtime();
  Value status = load_core_and_run();
  if (status.is_fixnum()) return static_cast<int>(status.as_fixnum());
  Value error = current.unwinding.value;
  auto* message = get_ivar(error, "message"_sym).try_as<String>();
  std::fprintf(stderr, "shinku: the core library failed: %s (%s)\n", message ? message->c_string() : "",
               display_name(class_of(error))->c_string());
  return 1;
}

}  // namespace shinku

int main(int count, char** arguments) {
  shinku::process_arguments = {arguments, static_cast<size_t>(count)};
  shinku::fill_closed_standard_streams();
  shinku::heap::initialize();
  return shinku::run_main_thread(shinku::run);
}
