// Loads the socket library.
#include "stdlib/socket/socket.h"

#include "loader/core_image.h"
#include "loader/extension.h"

namespace shinku {

EXTENSION("socket") {
  define_socket_calls();
  define_socket_names();
  define_socket_constants();
  for (const char* part : {"constants", "basic_socket", "messages", "socket", "ip", "unix", "address", "addrinfo",
                           "names", "option", "ancillary_data", "interfaces", "clients", "servers"}) {
    TRY(run_deferred_file(std::string("stdlib/socket/") + part));
  }
  return success;
}

}  // namespace shinku
