# frozen_string_literal: true

# From the names of hosts and services to addresses, and back.
class Socket
  class << self
    def gethostname = Primitive.host_name

    def getaddrinfo(host, service, family = nil, type = nil, protocol = nil, flags = nil, reverse_lookup = nil)
      Primitive.resolve(host, service, Primitive.resolver_hints(family, type, protocol, flags)).map do |row|
        name, port, host_name, address = Primitive.ip_address_row(row[0], reverse_lookup, nil)
        [name, port, row[4] || host_name, address, *row[1, 3]]
      end
    end

    def getnameinfo(address, flags = nil)
      flags = Primitive.c_int(flags || 0)
      bytes =
        Primitive.kind_of?(address, Addrinfo) ? address.to_sockaddr : Primitive.try_convert(address, String, :to_str)
      Primitive.raise(TypeError, "sockaddr length too big") if bytes && bytes.bytesize > 2048
      return Primitive.name_info(bytes, flags) if bytes

      names = Primitive.addresses_of_row(address, flags).map { |row| Primitive.name_info(row[0], flags) }.uniq
      names.size == 1 ? names[0] : Primitive.raise(SocketError, "sockaddr resolved to multiple nodename")
    end

    def gethostbyname(host)
      Primitive.warn(:always, "Socket.gethostbyname is deprecated; use Addrinfo.getaddrinfo instead.")
      Primitive.host_entry(host) { |address| Primitive.ip_bytes(address) }
    end

    def gethostbyaddr(bytes, family = nil)
      Primitive.warn(:always, "Socket.gethostbyaddr is deprecated; use Addrinfo#getnameinfo instead.")
      bytes = Primitive.to_str(bytes)
      family = Primitive.socket_family(family || (bytes.bytesize == 16 ? AF_INET6 : AF_INET))
      (family != AF_UNSPEC && Primitive.find_host(bytes, family)) || Primitive.raise(SocketError, "host not found")
    end

    def getservbyname(name, protocol = nil)
      name = Primitive.to_str(name)
      protocol = Primitive.to_str(protocol || "tcp")
      Primitive.find_service(name, protocol) || (name.empty? ? 0 : Integer(name, exception: false)) ||
        Primitive.raise(SocketError, "no such service #{name}/#{protocol}")
    end

    def getservbyport(port, protocol = nil)
      port = Primitive.to_long(port)
      unless port.between?(0, 0xffff)
        Primitive.raise(RangeError, "integer #{port} too #{port > 0 ? "big" : "small"} to convert into `int16_t'")
      end
      protocol = Primitive.to_str(protocol || "tcp")
      Primitive.find_service(port, protocol) ||
        Primitive.raise(SocketError, "no such service for port #{port}/#{protocol}")
    end
  end
end

def Primitive.check_resolved(result, function)
  return result unless Primitive.fixnum?(result)

  error = Socket::ResolutionError.new("#{function}: #{Primitive.resolver_error_text(result)}")
  Primitive.set_ivar(error, :error_code, result)
  Kernel.raise error
end

def Primitive.resolver_hints(family, type, protocol, flags)
  [Primitive.socket_family(family || 0), Primitive.socket_type(type || 0), Primitive.c_int(protocol || 0),
   Primitive.c_int(flags || 0)]
end

# With no type, the resolver would not check that the protocol suits one.
def Primitive.with_socket_type(hints, service)
  hints[1] == 0 && Primitive.fixnum?(service) ? [hints[0], Socket::SOCK_DGRAM, *hints[2, 2]] : hints
end

def Primitive.host_text(host)
  return if host.nil?
  return [Primitive.c_unsigned(host)].pack("N").bytes.join(".") if Primitive.kind_of?(host, Integer)

  case (host = Primitive.c_string(host))
  when "", "<any>" then "0.0.0.0"
  when "<broadcast>" then "255.255.255.255"
  else
    Primitive.raise(ArgumentError, "hostname too long (#{host.bytesize})") if host.bytesize >= Socket::NI_MAXHOST
    host.end_with?("\n") ? Primitive.raise(SocketError, "newline at the end of hostname") : host
  end
end

def Primitive.service_text(service)
  return service&.to_s if service.nil? || Primitive.fixnum?(service)

  service = Primitive.c_string(service)
  service.bytesize < 1024 ? service : Primitive.raise(ArgumentError, "service name too long (#{service.bytesize})")
end

# Rows of [address, family, type, protocol, canonical name]. The hints are [family, type, protocol, flags].
def Primitive.resolve(host, service, hints = [0, 0, 0, 0], timeout = nil)
  name = Primitive.host_text(host)
  service_name = Primitive.service_text(service)
  seconds = timeout.nil? ? -1 : Primitive.time_interval(timeout)
  rows = Primitive.numeric_addresses(name, service_name, hints)
  if Primitive.same?(rows, Socket::EAI_NONAME) && name && hints[3].nobits?(Socket::AI_NUMERICHOST)
    rows = Primitive.addresses_from_scheduler(name, service_name, hints) ||
           Primitive.find_addresses(name, service_name, hints, seconds) || Primitive.raise_user_timeout(host, service)
  end
  Primitive.check_resolved(rows, "getaddrinfo(3)")
end

def Primitive.raise_user_timeout(host, port)
  Primitive.raise(IO::TimeoutError, "user specified timeout for #{host}:#{port}")
end

def Primitive.numeric_addresses(host, service, hints)
  flags = hints[3] | Socket::AI_NUMERICHOST
  # An address that is written out has no other name, and is wanted whatever the machine's interfaces are.
  flags &= ~(Socket::AI_ADDRCONFIG | Socket::AI_CANONNAME) if host
  is_raw = host && hints[1] == Socket::SOCK_RAW && service&.match?(/\A\d+\z/)
  rows = Primitive.find_addresses(host, is_raw ? nil : service, [*hints[0, 3], flags], -1)
  return rows unless is_raw && !Primitive.fixnum?(rows)

  # The C library refuses a port for a raw socket, and Ruby does not.
  rows.each { |address, _| address.bytesplice(2, 2, [service.to_i].pack("n")) }
end

def Primitive.addresses_from_scheduler(host, service, hints)
  return unless (scheduler = Primitive.scheduler_for(:address_resolve))

  answers = (scheduler.address_resolve(host) || []).map do |address|
    Primitive.numeric_addresses(Primitive.c_string(address), service, hints)
  end
  rows = answers.grep(Array).flatten(1)
  rows.empty? ? Socket::EAI_NONAME : rows
end

def Primitive.name_info(address, flags) = Primitive.check_resolved(Primitive.find_names(address, flags), "getnameinfo")
def Primitive.numeric_host(address) = Primitive.name_info(address, Socket::NI_NUMERICHOST | Socket::NI_NUMERICSERV)[0]

def Primitive.looks_up_names?(setting, socket)
  case setting
  when nil then socket ? Primitive.get_ivar(socket, :looks_up_names) : !BasicSocket.do_not_reverse_lookup
  when true, :hostname then true
  when false, :numeric then false
  else Primitive.raise(ArgumentError, "invalid reverse_lookup flag: :#{Primitive.check_type(setting, Symbol)}")
  end
end

# [family name, port, host name, numeric host]
def Primitive.ip_address_row(address, reverse_lookup, socket)
  names = Primitive.find_names(address, Socket::NI_NUMERICSERV) if Primitive.looks_up_names?(reverse_lookup, socket)
  host = Primitive.numeric_host(address)
  [Primitive.address_family(address) == Socket::AF_INET ? +"AF_INET" : +"AF_INET6", Primitive.address_port(address),
   Primitive.kind_of?(names, Array) ? names[0] : host.dup, host]
end

def Primitive.addresses_of_row(value, flags)
  row = Primitive.try_convert(value, Array, :to_ary) || Primitive.raise(TypeError, "expecting String or Array")
  Primitive.raise(ArgumentError, "array size should be 3 or 4, #{row.size} given") if row.size < 3
  type = flags.anybits?(Socket::NI_DGRAM) ? Socket::SOCK_DGRAM : Socket::SOCK_STREAM
  hints = Primitive.resolver_hints(row[0], type, 0, row[3] && Socket::AI_NUMERICHOST)
  Primitive.resolve(row[3] || row[2], row[1], hints)
end

# [name, aliases, family, *addresses], with the addresses as the block converts them.
def Primitive.host_entry(host)
  rows = Primitive.resolve(host, nil, [Socket::AF_UNSPEC, Socket::SOCK_STREAM, 0, Socket::AI_CANONNAME])
  name = rows[0][4] || Primitive.host_text(host) || Primitive.numeric_host(rows[0][0])
  family = rows[0][1]
  [name.dup, Primitive.find_host(name, Socket::AF_UNSPEC)&.at(1) || [], family,
   *rows.filter_map { |address, other| yield address if other == family }]
end
