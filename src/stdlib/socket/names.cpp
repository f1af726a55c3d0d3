// The names of hosts, services and interfaces.
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <netpacket/packet.h>
#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <memory>
#include <string>

#include "core/system/system_call.h"
#include "runtime/values/array.h"
#include "stdlib/socket/socket.h"
#include "system/descriptors.h"

namespace shinku {
namespace {

// A question for the resolver. The C library cannot break one off, so it is asked on a native thread of its own, which
// outlives a Ruby thread that has been interrupted or has run out of time.
class Query {
 public:
  virtual ~Query() {
    if (finished_ >= 0) close(finished_);
  }
  virtual void ask() = 0;

  // False at the timeout.
  static Result<bool> ask_aside(const std::shared_ptr<Query>& query, double seconds) {
    Value descriptor = with_free_descriptors([] { return result_or_errno(eventfd(0, EFD_CLOEXEC)); });
    query->finished_ = static_cast<int>(descriptor.as_fixnum());
    if (query->finished_ >= 0 && start(query)) {
      return TRY(wait_for_descriptor(query->finished_, POLLIN, seconds)) != 0 && query->is_answered_;
    }
    TRY(run_blocking([&]() -> long {
      query->ask();
      return 0;
    }));
    return true;
  }

 private:
  using Share = std::shared_ptr<Query>;

  static void* run(void* data) {
    std::unique_ptr<Share> share(static_cast<Share*>(data));
    (*share)->ask();
    (*share)->is_answered_ = true;
    eventfd_write((*share)->finished_, 1);
    return nullptr;
  }

  static bool start(const Share& query) {
    pthread_attr_t attributes;
    sigset_t all;
    sigfillset(&all);
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setsigmask_np(&attributes, &all);
    auto* share = new Share(query);
    pthread_t thread;
    bool has_started = pthread_create(&thread, &attributes, run, share) == 0;
    pthread_attr_destroy(&attributes);
    if (!has_started) delete share;
    return has_started;
  }

  int finished_ = -1;
  std::atomic<bool> is_answered_ = false;
};

struct AddressQuery final : Query {
  std::optional<std::string> host, service;
  addrinfo hints{};
  addrinfo* answer = nullptr;
  int error = 0;
  int system_error = 0;

  ~AddressQuery() override {
    if (answer) freeaddrinfo(answer);
  }
  void ask() override {
    error = getaddrinfo(host ? host->c_str() : nullptr, service ? service->c_str() : nullptr, &hints, &answer);
    system_error = errno;
  }
};

struct NameQuery final : Query {
  std::string address;
  int flags = 0;
  char host[NI_MAXHOST]{};
  char service[NI_MAXSERV]{};
  int error = 0;

  void ask() override {
    error = getnameinfo(reinterpret_cast<const sockaddr*>(address.data()), address.size(), host, sizeof host, service,
                        sizeof service, flags);
  }
};

// By name if the family is AF_UNSPEC, and otherwise by address.
struct HostQuery final : Query {
  std::string key;
  int family = AF_UNSPEC;
  hostent entry{};
  hostent* answer = nullptr;
  char room[1 << 14]{};

  void ask() override {
    int error = 0;
    if (family == AF_UNSPEC) {
      gethostbyname_r(key.c_str(), &entry, room, sizeof room, &answer, &error);
    } else {
      gethostbyaddr_r(key.data(), key.size(), family, &entry, room, sizeof room, &answer, &error);
    }
  }
};

std::optional<std::string> optional_text(Value text) {
  return text.is<String>() ? std::optional(std::string(text.as<String>()->bytes())) : std::nullopt;
}

Value text_or_nil(const char* text) { return text ? Value(new_string(text, EncodingId::binary)) : Value::nil(); }

// Rows of [address, family, type, protocol, canonical name], or an EAI_ code, or nil at the timeout.
Value find_addresses(Value host, Value service, Array* hints, ToFloat seconds) {
  auto query = std::make_shared<AddressQuery>();
  query->host = optional_text(host);
  query->service = optional_text(service);
  auto hint = [&](size_t index) { return static_cast<int>(hints->at(index).as_fixnum()); };
  query->hints.ai_family = hint(0);
  query->hints.ai_socktype = hint(1);
  query->hints.ai_protocol = hint(2);
  query->hints.ai_flags = hint(3);
  if (!query->host || (query->hints.ai_flags & AI_NUMERICHOST) != 0) {
    query->ask();
  } else if (!TRY(Query::ask_aside(query, seconds))) {
    return Value::nil();
  }
  if (query->error == EAI_SYSTEM) return raise_errno(query->system_error, {"getaddrinfo(3)"});
  if (query->error != 0) return Value::fixnum(query->error);
  Array* rows = new_array();
  for (const addrinfo* row = query->answer; row; row = row->ai_next) {
    rows->push(array_of(bytes_at(row->ai_addr, row->ai_addrlen), Value::fixnum(row->ai_family),
                        Value::fixnum(row->ai_socktype), Value::fixnum(row->ai_protocol),
                        text_or_nil(row->ai_canonname)));
  }
  return rows;
}

// [host, service], or an EAI_ code.
Value find_names(String* address, ToInt flags) {
  auto query = std::make_shared<NameQuery>();
  query->address = address->bytes();
  query->flags = static_cast<int>(flags);
  if ((flags & NI_NUMERICHOST) != 0) {
    query->ask();
  } else {
    TRY(Query::ask_aside(query, -1));
  }
  if (query->error != 0) return Value::fixnum(query->error);
  return array_of(text_or_nil(query->host), text_or_nil(query->service));
}

// [name, aliases, family, *addresses], or nil.
Value find_host(String* key, ToInt family) {
  auto query = std::make_shared<HostQuery>();
  query->key = key->bytes();
  query->family = static_cast<int>(family);
  TRY(Query::ask_aside(query, -1));
  const hostent* host = query->answer;
  if (!host) return Value::nil();
  Array* aliases = new_array();
  for (char** alias = host->h_aliases; alias && *alias; alias++) aliases->push(text_or_nil(*alias));
  Array* result = array_of(text_or_nil(host->h_name), aliases, Value::fixnum(host->h_addrtype));
  for (char** address = host->h_addr_list; *address; address++) result->push(bytes_at(*address, host->h_length));
  return result;
}

Value resolver_error_text(ToInt code) { return new_string(gai_strerror(static_cast<int>(code))); }

// The port for a name, or the name for a port. nil if there is none.
Value find_service(Value key, Value protocol_name) {
  const char* protocol = TRY(to_c_string(protocol_name));
  servent entry{};
  servent* found = nullptr;
  char room[4096];
  if (key.is_fixnum()) {
    getservbyport_r(htons(key.as_fixnum()), protocol, &entry, room, sizeof room, &found);
    return text_or_nil(found ? found->s_name : nullptr);
  }
  getservbyname_r(TRY(to_c_string(key)), protocol, &entry, room, sizeof room, &found);
  return found ? Value::fixnum(ntohs(found->s_port)) : Value::nil();
}

Value host_name(Value /*self*/) {
  char name[NI_MAXHOST]{};
  return gethostname(name, sizeof name - 1) == 0 ? text_or_nil(name) : raise_errno(errno, {"gethostname(3)"});
}

Value interface_address(const sockaddr* address) {
  if (!address) return Value::nil();
  switch (address->sa_family) {
    case AF_INET: return bytes_at(address, sizeof(sockaddr_in));
    case AF_INET6: return bytes_at(address, sizeof(sockaddr_in6));
    case AF_PACKET:
      return bytes_at(address,
                      offsetof(sockaddr_ll, sll_addr) + reinterpret_cast<const sockaddr_ll*>(address)->sll_halen);
    default: return bytes_at(address, sizeof(sa_family_t));
  }
}

// Rows of [name, flags, address, netmask, broadcast or destination address].
Value list_interfaces(Value /*self*/) {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) return raise_errno(errno, {"getifaddrs"});
  Array* rows = new_array();
  for (const ifaddrs* row = first; row; row = row->ifa_next) {
    rows->push(array_of(text_or_nil(row->ifa_name), Value::fixnum(row->ifa_flags), interface_address(row->ifa_addr),
                        interface_address(row->ifa_netmask), interface_address(row->ifa_broadaddr)));
  }
  freeifaddrs(first);
  return rows;
}

Value interface_name(ToInt index) {
  char name[IF_NAMESIZE];
  return text_or_nil(if_indextoname(index, name));
}

}  // namespace

void define_socket_names() {
  SYSTEM_CALL(if_nametoindex);
  define_primitive("find_addresses", find_addresses);
  define_primitive("find_names", find_names);
  define_primitive("find_host", find_host);
  define_primitive("find_service", find_service);
  define_primitive("resolver_error_text", resolver_error_text);
  define_primitive("host_name", host_name);
  define_primitive("list_interfaces", list_interfaces);
  define_primitive("interface_name", interface_name);
}

}  // namespace shinku
