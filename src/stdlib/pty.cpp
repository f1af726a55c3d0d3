// Opening a pseudo-terminal. pty.rb makes IOs of it, and runs programs on it.
#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

#include "core/system/system_call.h"
#include "loader/extension.h"
#include "runtime/values/array.h"
#include "system/descriptors.h"

namespace shinku {

// [the master's descriptor, the slave's path], or minus errno.
static Value open_terminal(Value /*self*/) {
  return with_free_descriptors([]() -> Value {
    int master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    char path[64];
    if (master >= 0 && grantpt(master) == 0 && unlockpt(master) == 0 && ptsname_r(master, path, sizeof path) == 0) {
      return array_of(Value::fixnum(master), new_external_string(path));
    }
    Value failure = result_or_errno(-1);
    if (master >= 0) close(master);
    return failure;
  });
}

EXTENSION("pty") {
  define_primitive("open_terminal", open_terminal);
  return success;
}

}  // namespace shinku
