// The system calls on a socket. Each returns minus errno if it fails, and the Ruby half waits and tries again.
#include <fcntl.h>
#include <sys/socket.h>

#include <algorithm>

#include "core/io/stream.h"
#include "core/system/system_call.h"
#include "runtime/values/array.h"
#include "stdlib/socket/socket.h"
#include "system/descriptors.h"

namespace shinku {
namespace {

constexpr int creation_flags = SOCK_CLOEXEC | SOCK_NONBLOCK;

struct AddressBuffer {
  sockaddr_storage storage[2]{};  // The path of a UNIX socket can run past the end of its structure.
  socklen_t size = sizeof storage;

  sockaddr* data() { return reinterpret_cast<sockaddr*>(storage); }
  String* bytes() { return bytes_at(storage, std::min<size_t>(size, sizeof storage)); }
};

const sockaddr* as_address(std::string_view bytes) { return reinterpret_cast<const sockaddr*>(bytes.data()); }

// Sockets start out non-blocking, but a program may change that or adopt one that blocks.
template <class Call>
Value call_on(Stream* socket, bool may_block, Call call) {
  TRY(socket->check_open());
  int descriptor = socket->descriptor;
  auto work = [&]() -> long { return call(descriptor); };
  bool blocks = may_block && (fcntl(descriptor, F_GETFL) & O_NONBLOCK) == 0;
  return blocks ? blocking_result_or_errno(work) : result_or_errno(work());
}

bool has_failed(Value result) { return result.as_fixnum() < 0; }

Value open_socket(ToInt family, ToInt type, ToInt protocol) {
  return with_free_descriptors([&] { return result_or_errno(socket(family, type | creation_flags, protocol)); });
}

Value open_pair(ToInt family, ToInt type, ToInt protocol) {
  return with_free_descriptors([&]() -> Value {
    int ends[2];
    if (socketpair(family, type | creation_flags, protocol, ends) != 0) return result_or_errno(-1);
    return array_of(Value::fixnum(ends[0]), Value::fixnum(ends[1]));
  });
}

template <auto Call, bool MayBlock>
Value give_address(Stream* socket, String* address) {
  std::string_view bytes = address->bytes();
  return call_on(socket, MayBlock, [&](int descriptor) { return Call(descriptor, as_address(bytes), bytes.size()); });
}

template <auto Call>
Value get_address(Stream* socket) {
  AddressBuffer address;
  Value result =
      TRY(call_on(socket, false, [&](int descriptor) { return Call(descriptor, address.data(), &address.size); }));
  return has_failed(result) ? result : address.bytes();
}

// [descriptor, address]
Value accept_connection(Stream* socket) {
  AddressBuffer address;
  auto accept = [&](int descriptor) { return accept4(descriptor, address.data(), &address.size, creation_flags); };
  Value result = TRY(with_free_descriptors([&] { return call_on(socket, true, accept); }));
  return has_failed(result) ? result : array_of(result, address.bytes());
}

Value get_option(Stream* socket, ToInt level, ToInt name) {
  char value[256];
  socklen_t size = sizeof value;
  Value result =
      TRY(call_on(socket, false, [&](int descriptor) { return getsockopt(descriptor, level, name, value, &size); }));
  return has_failed(result) ? result : bytes_at(value, std::min<size_t>(size, sizeof value));
}

Value set_option(Stream* socket, ToInt level, ToInt name, String* value) {
  std::string_view bytes = value->bytes();
  return call_on(socket, false,
                 [&](int descriptor) { return setsockopt(descriptor, level, name, bytes.data(), bytes.size()); });
}

// The address and the controls are Strings or nil.
Value send_message(Stream* socket, String* data, ToInt flags, Value address, Value controls) {
  std::string_view bytes = data->bytes();
  iovec piece{const_cast<char*>(bytes.data()), bytes.size()};
  msghdr message{};
  message.msg_iov = &piece;
  message.msg_iovlen = 1;
  if (auto* text = address.try_as<String>()) {
    std::string_view name = text->bytes();
    message.msg_name = const_cast<char*>(name.data());
    message.msg_namelen = name.size();
  }
  if (auto* text = controls.try_as<String>()) {
    std::string_view control = text->bytes();
    message.msg_control = const_cast<char*>(control.data());
    message.msg_controllen = control.size();
  }
  return call_on(socket, (flags & MSG_DONTWAIT) == 0,
                 [&](int descriptor) { return sendmsg(descriptor, &message, flags); });
}

// [data, address, flags, controls]
Value receive_message(Stream* socket, ToInt most_bytes, ToInt flags, ToInt most_control_bytes) {
  TRY(check_string_size(most_bytes));
  TRY(check_string_size(most_control_bytes));
  // Programs ask for far more than arrives, so the bytes land in memory that is never cleared.
  ByteQueue room;
  iovec piece{room.reserve(most_bytes + 1), static_cast<size_t>(most_bytes)};
  if (!piece.iov_base) return raise_no_memory();
  String* controls = new_blank_string(most_control_bytes, EncodingId::binary);
  AddressBuffer address;
  msghdr message{address.data(), address.size, &piece, 1, controls->writable_bytes(), controls->size(), 0};
  int own_flags = most_control_bytes > 0 ? MSG_CMSG_CLOEXEC & ~flags : 0;
  Value count = TRY(call_on(socket, (flags & MSG_DONTWAIT) == 0,
                            [&](int descriptor) { return recvmsg(descriptor, &message, flags | own_flags); }));
  if (has_failed(count)) return count;
  address.size = message.msg_namelen;
  controls->resize(message.msg_controllen);
  return array_of(bytes_at(piece.iov_base, std::min<size_t>(count.as_fixnum(), most_bytes)), address.bytes(),
                  Value::fixnum(message.msg_flags & ~own_flags), controls);
}

}  // namespace

void define_socket_calls() {
  SYSTEM_CALL(listen);
  SYSTEM_CALL(shutdown);
  define_primitive("socket_open", open_socket);
  define_primitive("socket_open_pair", open_pair);
  define_primitive("socket_bind", give_address<bind, false>);
  define_primitive("socket_start_connecting", give_address<connect, true>);
  define_primitive("socket_own_name", get_address<getsockname>);
  define_primitive("socket_peer_name", get_address<getpeername>);
  define_primitive("socket_accept_once", accept_connection);
  define_primitive("socket_get_option", get_option);
  define_primitive("socket_set_option", set_option);
  define_primitive("socket_send_once", send_message);
  define_primitive("socket_receive_once", receive_message);
}

}  // namespace shinku
