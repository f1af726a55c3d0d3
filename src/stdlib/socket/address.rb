# frozen_string_literal: true

# Addresses as the system packs them: a family of two bytes, and then what the family needs.
class Socket
  class << self
    def sockaddr_in(port, host) = Primitive.resolve(host, port)[0][0]
    def sockaddr_un(path) = Primitive.pack_unix_address(Primitive.to_str(path))

    def unpack_sockaddr_in(address)
      address = Primitive.address_argument(address)
      Primitive.raise(ArgumentError, "too short sockaddr") if address.bytesize < 2
      unless Primitive.ip_family?(Primitive.address_family(address))
        Primitive.raise(ArgumentError, "not an AF_INET/AF_INET6 sockaddr")
      end
      [Primitive.address_port(address), Primitive.numeric_host(address)]
    end

    def unpack_sockaddr_un(address)
      address = Primitive.address_argument(address)
      Primitive.raise(ArgumentError, "too short sockaddr") if address.bytesize < 2
      Primitive.raise(ArgumentError, "not an AF_UNIX sockaddr") unless Primitive.address_family(address) == AF_UNIX
      if address.bytesize > 110
        Primitive.raise(TypeError, "too long sockaddr_un - #{address.bytesize} longer than 110")
      end
      Primitive.unix_path_of(address)
    end

    alias pack_sockaddr_in sockaddr_in
    alias pack_sockaddr_un sockaddr_un
  end
end

def Primitive.address_argument(value)
  Primitive.kind_of?(value, Addrinfo) ? Primitive.sockaddr_of(value) : Primitive.to_str(value)
end

def Primitive.address_family(address) = address.unpack1("S") || Socket::AF_UNSPEC
def Primitive.address_port(address) = address.unpack("nn")[1]

# The bytes of an IP address are 4 or 16.
def Primitive.pack_ip_address(bytes, port = 0, scope = 0)
  return [Socket::AF_INET, port, bytes].pack("Sna4x8") if bytes.bytesize == 4

  [Socket::AF_INET6, port, bytes, scope].pack("Snx4a16L")
end

def Primitive.ip_bytes(address)
  Primitive.address_family(address) == Socket::AF_INET ? address.byteslice(4, 4) : address.byteslice(8, 16)
end

def Primitive.show_ip_bytes(bytes) = Primitive.numeric_host(Primitive.pack_ip_address(bytes))

def Primitive.pack_unix_address(path)
  if path.bytesize > 108
    Primitive.raise(ArgumentError, "too long unix socket path (#{path.bytesize} bytes given but 108 bytes max)")
  end
  [Socket::AF_UNIX, path].pack(Primitive.abstract_socket_name?(path) ? "Sa*" : "Sa108")
end

def Primitive.unix_path_of(address) = (address.b[2..] || "".b).sub(/\0+\z/n, "")

def Primitive.describe_address(address)
  return address.empty? ? +"empty-sockaddr" : +"too-short-sockaddr" if address.bytesize < 2

  case (family = Primitive.address_family(address))
  when Socket::AF_UNSPEC then +"UNSPEC"
  when Socket::AF_INET then Primitive.describe_ipv4_address(address)
  when Socket::AF_INET6 then Primitive.describe_ipv6_address(address)
  when Socket::AF_UNIX then Primitive.describe_unix_address(address)
  when Socket::AF_PACKET then Primitive.describe_packet_address(address)
  else
    name = Primitive.socket_constant_name(family, "AF_")
    name ? "#{name} address format unknown" : "unknown address family #{family}"
  end
end

def Primitive.describe_excess(address, size)
  "(sockaddr #{address.bytesize - size} bytes too long)" if address.bytesize > size
end

def Primitive.describe_ipv4_address(address)
  _, port, *bytes = address.unpack("SnC4")
  text = bytes.map { |byte| byte || "?" }.join(".")
  text << ":#{port || "?"}" unless port == 0
  address.bytesize == 16 ? text : text << " (#{address.bytesize} bytes for 16 bytes sockaddr_in)"
end

def Primitive.describe_ipv6_address(address)
  return "too-short-AF_INET6-sockaddr #{address.bytesize} bytes" if address.bytesize < 28

  host = Primitive.numeric_host(address)
  port = Primitive.address_port(address)
  "#{port == 0 ? host : "[#{host}]:#{port}"}#{Primitive.describe_excess(address, 28)}"
end

def Primitive.describe_unix_address(address)
  path = Primitive.unix_path_of(address)
  return +"empty-path-AF_UNIX-sockaddr" if path.empty?

  text = if path.match?(/[^!-~]/n)
           "UNIX #{path.bytesize} bytes:#{Primitive.colon_hex(path)}"
         else
           path.start_with?("/") ? path : "UNIX #{path}"
         end
  "#{text}#{"(#{address.bytesize - 110} bytes too long)" if address.bytesize > 110}"
end

def Primitive.colon_hex(bytes) = bytes.unpack1("H*").scan(/../).join(":")

def Primitive.describe_packet_address(address)
  _, protocol, index, hardware, kind, size, link_address = address.unpack("SniSCCa*")
  parts = []
  parts << "protocol=#{protocol}" if protocol
  parts << (Primitive.interface_name(index) || "ifindex=#{index}") if index
  parts << "hatype=#{hardware}" if hardware
  parts << (%w[HOST BROADCAST MULTICAST OTHERHOST OUTGOING LOOPBACK FASTROUTE][kind] || "pkttype=#{kind}") if kind
  is_exact = size == link_address.bytesize
  parts << "halen=#{size}" if size && !is_exact
  parts << "hwaddr=#{Primitive.colon_hex(link_address.byteslice(0, size))}" unless link_address.empty?
  parts << "(#{address.bytesize} bytes for 20 bytes sockaddr_ll)" if !size || size > link_address.bytesize
  "PACKET[#{parts.join(" ")}]"
end
