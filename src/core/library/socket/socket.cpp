// Loads the socket library.
#include "core/library/socket/socket.h"

#include "core/loader/core_image.h"
#include "core/loader/extension.h"

namespace shinku {

EXTENSION("socket") {
  define_socket_calls();
  define_socket_names();
  define_socket_constants();
  for (const char* part : {"socket/constants", "socket/basic_socket", "socket/messages", "socket/socket", "socket/ip",
                           "socket/unix", "socket/address", "socket/addrinfo", "socket/names", "socket/option",
                           "socket/ancillary_data", "socket/interfaces", "socket/clients", "socket/servers"}) {
    TRY(run_library_file(part));
  }
  return success;
}

}  // namespace shinku
