// The numbers that IO#fcntl and IO.sysopen take.
#include <fcntl.h>

#include "core/system/system_call.h"
#include "loader/extension.h"

namespace shinku {

EXTENSION("fcntl") {
  define_constants(TRY(open_extension_module(classes.object, "Fcntl")),
                   {SAME_NAME(F_DUPFD),      SAME_NAME(F_DUPFD_CLOEXEC), SAME_NAME(F_GETFD),    SAME_NAME(F_SETFD),
                    SAME_NAME(F_GETFL),      SAME_NAME(F_SETFL),         SAME_NAME(F_GETLK),    SAME_NAME(F_SETLK),
                    SAME_NAME(F_SETLKW),     SAME_NAME(F_RDLCK),         SAME_NAME(F_WRLCK),    SAME_NAME(F_UNLCK),
                    SAME_NAME(F_GETPIPE_SZ), SAME_NAME(F_SETPIPE_SZ),    SAME_NAME(FD_CLOEXEC), SAME_NAME(O_CREAT),
                    SAME_NAME(O_EXCL),       SAME_NAME(O_NOCTTY),        SAME_NAME(O_TRUNC),    SAME_NAME(O_APPEND),
                    SAME_NAME(O_NONBLOCK),   SAME_NAME(O_NDELAY),        SAME_NAME(O_RDONLY),   SAME_NAME(O_RDWR),
                    SAME_NAME(O_WRONLY),     SAME_NAME(O_ACCMODE)});
  return success;
}

}  // namespace shinku
