# frozen_string_literal: true

# An address, with the family, type and protocol of a socket that would use it.
class Addrinfo
  class << self
    def getaddrinfo(host, service, family = nil, type = nil, protocol = nil, flags = nil, timeout: nil)
      rows = Primitive.resolve(host, service, Primitive.resolver_hints(family, type, protocol, flags), timeout)
      label = Primitive.addrinfo_label(host, service, rows[0][0])
      rows.map { |row| Primitive.new_addrinfo(*row, label) }
    end

    def foreach(host, service, family = nil, type = nil, protocol = nil, flags = nil, timeout: nil, &)
      Addrinfo.getaddrinfo(host, service, family, type, protocol, flags, timeout:).each(&)
    end

    def ip(host)
      address, family = Primitive.resolve(host, nil)[0]
      Primitive.new_addrinfo(address, family, 0, 0, nil, Primitive.addrinfo_label(host, nil, address))
    end

    def tcp(host, port) = Addrinfo.getaddrinfo(host, port, nil, Socket::SOCK_STREAM, Socket::IPPROTO_TCP)[0]
    def udp(host, port) = Addrinfo.getaddrinfo(host, port, nil, Socket::SOCK_DGRAM, Socket::IPPROTO_UDP)[0]

    def unix(path, type = nil)
      type = Primitive.socket_type(type || Socket::SOCK_STREAM)
      Primitive.new_addrinfo(Socket.sockaddr_un(path), Socket::PF_UNIX, type)
    end
  end

  def initialize(address, family = nil, type = nil, protocol = nil)
    Primitive.raise(TypeError, "already initialized socket address") if @address
    hints = Primitive.resolver_hints(family, type, protocol, Socket::AI_NUMERICHOST | Socket::AI_NUMERICSERV)
    row = Primitive.try_convert(address, Array, :to_ary)
    fields = row ? Primitive.addrinfo_fields(row, hints) : [Primitive.to_str(address).b, *hints[0, 3]]
    Primitive.raise(ArgumentError, "sockaddr string too big") if fields[0].bytesize > 2048
    Primitive.fill_addrinfo(self, *fields)
  end

  def afamily = Primitive.address_family(Primitive.sockaddr_of(self))
  def pfamily = Primitive.sockaddr_of(self) && @family
  def socktype = Primitive.sockaddr_of(self) && @type
  def protocol = Primitive.sockaddr_of(self) && @protocol
  def canonname = Primitive.sockaddr_of(self) && @canonical_name
  def to_sockaddr = Primitive.sockaddr_of(self).dup
  def inspect_sockaddr = Primitive.describe_address(Primitive.sockaddr_of(self)).b
  alias to_s to_sockaddr

  def inspect
    parts = [Primitive.describe_address(Primitive.sockaddr_of(self))]
    if @family != 0 && @family != afamily
      parts << (Primitive.socket_constant_name(@family, "PF_") || "PF_???(#{@family})")
    end
    parts.push(*Primitive.describe_transport(@family, @type, @protocol), *@canonical_name, *("(#{@label})" if @label))
    "#<#{Primitive.class_of(self)}: #{parts.join(" ")}>"
  end

  def ip? = Primitive.ip_family?(afamily)
  def ipv4? = afamily == Socket::AF_INET
  def ipv6? = afamily == Socket::AF_INET6
  def unix? = afamily == Socket::AF_UNIX
  def ip_address = Primitive.numeric_host(Primitive.ip_address_of(self))
  def ip_port = Primitive.address_port(Primitive.ip_address_of(self))
  def ip_unpack = [ip_address, ip_port]

  def unix_path
    Primitive.raise(SocketError, "need AF_UNIX address") unless unix?
    path = Primitive.unix_path_of(@address)
    return path if path.bytesize <= 108

    Primitive.raise(SocketError, "too long AF_UNIX path (#{path.bytesize} bytes given but 108 bytes max)")
  end

  def getnameinfo(flags = nil)
    flags = Primitive.c_int(flags || 0)
    Primitive.name_info(Primitive.sockaddr_of(self), @type == Socket::SOCK_DGRAM ? flags | Socket::NI_DGRAM : flags)
  end

  def ipv4_private? = ipv4? && Primitive.ip_matches?(self, /\A(0a|ac1|c0a8)/)
  def ipv4_loopback? = ipv4? && Primitive.ip_matches?(self, /\A7f/)
  def ipv4_multicast? = ipv4? && Primitive.ip_matches?(self, /\Ae/)
  def ipv6_unspecified? = ipv6? && Primitive.ip_matches?(self, /\A0{32}/)
  def ipv6_loopback? = ipv6? && Primitive.ip_matches?(self, /\A0{31}1/)
  def ipv6_multicast? = ipv6? && Primitive.ip_matches?(self, /\Aff/)
  def ipv6_linklocal? = ipv6? && Primitive.ip_matches?(self, /\Afe[89ab]/)
  def ipv6_sitelocal? = ipv6? && Primitive.ip_matches?(self, /\Afe[c-f]/)
  def ipv6_unique_local? = ipv6? && Primitive.ip_matches?(self, /\Af[cd]/)
  def ipv6_v4mapped? = ipv6? && Primitive.ip_matches?(self, /\A0{20}ffff/)
  def ipv6_v4compat? = ipv6? && Primitive.ip_matches?(self, /\A0{24}(?!0{7}[01])/)
  def ipv6_mc_nodelocal? = ipv6? && Primitive.ip_matches?(self, /\Aff.1/)
  def ipv6_mc_linklocal? = ipv6? && Primitive.ip_matches?(self, /\Aff.2/)
  def ipv6_mc_sitelocal? = ipv6? && Primitive.ip_matches?(self, /\Aff.5/)
  def ipv6_mc_orglocal? = ipv6? && Primitive.ip_matches?(self, /\Aff.8/)
  def ipv6_mc_global? = ipv6? && Primitive.ip_matches?(self, /\Aff.e/)

  def ipv6_to_ipv4
    return unless ipv6_v4mapped? || ipv6_v4compat?

    Primitive.new_addrinfo(Primitive.pack_ip_address(@address.byteslice(20, 4)), Socket::PF_INET, @type, @protocol)
  end

  def marshal_dump
    name = lambda do |number, prefix, role|
      Primitive.socket_constant_name(number, prefix) || Primitive.raise(SocketError, "unknown #{role}: #{number}")
    end
    family = name.call(pfamily, "PF_", "protocol family")
    type = @type == 0 ? 0 : name.call(@type, "SOCK_", "socktype")
    Primitive.raise(SocketError, "unknown protocol: #{@protocol}") unless @protocol == 0 || ip?
    protocol = @protocol == 0 ? 0 : name.call(@protocol, "IPPROTO_", "IP protocol")
    place = unix? ? unix_path : Primitive.name_info(@address, Socket::NI_NUMERICHOST | Socket::NI_NUMERICSERV)
    [name.call(afamily, "AF_", "address family"), place, family, type, protocol, @canonical_name, @label]
  end

  def marshal_load(dump)
    Primitive.raise(TypeError, "already initialized socket address") if @address
    dump = Primitive.convert(dump, Array, :to_a)
    Primitive.raise(TypeError, "too few elements (#{dump.size} for 7)") if dump.size < 7
    address_family, place, family, type, protocol, *names = dump.first(7)
    hints = [Primitive.socket_family(family), Primitive.socket_type(type),
             Primitive.socket_number(protocol, "protocol", "IPPROTO_"), Socket::AI_NUMERICHOST | Socket::AI_NUMERICSERV]
    address = if Primitive.socket_family(address_family) == Socket::AF_UNIX
                Socket.sockaddr_un(place)
              else
                Primitive.resolve(*Primitive.to_ary(place).values_at(0, 1), hints)[0][0]
              end
    Primitive.fill_addrinfo(self, address, *hints[0, 3], *names.map { |name| name && Primitive.to_str(name) })
  end
end

def Primitive.fill_addrinfo(info, address, family, type, protocol = 0, canonical_name = nil, label = nil)
  Primitive.set_ivar(info, :address, address)
  Primitive.set_ivar(info, :family, family)
  Primitive.set_ivar(info, :type, type)
  Primitive.set_ivar(info, :protocol, protocol)
  Primitive.set_ivar(info, :canonical_name, canonical_name.freeze)
  Primitive.set_ivar(info, :label, label.freeze)
  info
end

def Primitive.new_addrinfo(*) = Primitive.fill_addrinfo(Primitive.allocate(Addrinfo), *)

def Primitive.sockaddr_of(info)
  Primitive.get_ivar(info, :address) || Primitive.raise(TypeError, "uninitialized socket address")
end

def Primitive.ip_address_of(info)
  Primitive.raise(SocketError, "need IPv4 or IPv6 address") unless info.ip?
  address = Primitive.sockaddr_of(info)
  return address if address.bytesize == (info.ipv4? ? 16 : 28)

  Primitive.raise(SocketError, "unexpected sockaddr size for IPv#{info.ipv4? ? 4 : 6}")
end

# The pattern is for the address in hexadecimal.
def Primitive.ip_matches?(info, pattern)
  pattern.match?(Primitive.ip_bytes(Primitive.sockaddr_of(info))&.unpack1("H*"))
end

# From a row such as IPSocket#addr or UNIXSocket#addr gives.
def Primitive.addrinfo_fields(row, hints)
  family = Primitive.socket_number(Primitive.to_str(row[0]), "address family", "AF_", "PF_")
  return [Socket.sockaddr_un(row[1]), Socket::PF_UNIX, Socket::SOCK_STREAM] if family == Socket::AF_UNIX

  Primitive.raise(SocketError, "unexpected address family") unless Primitive.ip_family?(family)
  port = Primitive.c_int(row[1])
  name = Primitive.to_str(row[2]) unless row[2].nil?
  host = Primitive.to_str(row[3])
  hints[0] = family if hints[0] == Socket::PF_UNSPEC
  address = Primitive.resolve(host, port, Primitive.with_socket_type(hints, port))[0][0]
  [address, *hints[0, 3], nil, name == host ? nil : Primitive.addrinfo_label(name, port, address)]
end

# The names that an address was looked up by, where they say more than the address itself. Otherwise nil.
def Primitive.addrinfo_label(host, service, address)
  host = nil if !Primitive.kind_of?(host, String) || host == Primitive.numeric_host(address)
  is_shown = Primitive.kind_of?(service, String) || (Primitive.fixnum?(service) && service != 0)
  service = nil if !is_shown || service.to_s == Primitive.address_port(address).to_s
  "#{host}#{":#{service}" if service}" if host || service
end

def Primitive.describe_transport(family, type, protocol)
  is_ip = Primitive.ip_family?(family)
  return ["TCP"] if is_ip && type == Socket::SOCK_STREAM && [0, Socket::IPPROTO_TCP].include?(protocol)
  return ["UDP"] if is_ip && type == Socket::SOCK_DGRAM && [0, Socket::IPPROTO_UDP].include?(protocol)

  parts = []
  parts << (Primitive.socket_constant_name(type, "SOCK_") || "SOCK_???(#{type})") if type != 0
  return parts if protocol == 0

  parts << ((is_ip && Primitive.short_socket_constant_name(protocol, "IPPROTO_")) || "UNKNOWN_PROTOCOL(#{protocol})")
end
