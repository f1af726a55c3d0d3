# frozen_string_literal: true

# A control message of sendmsg and recvmsg.
class Socket
  class AncillaryData
    class << self
      def int(family, level, type, number) = new(family, level, type, [Primitive.c_int(number)].pack("i"))

      def unix_rights(*ios)
        Primitive.raise(TypeError, "IO expected") unless ios.all?(IO)
        rights = new(AF_UNIX, SOL_SOCKET, SCM_RIGHTS, ios.map { |io| Primitive.io_descriptor(io) }.pack("i*"))
        Primitive.set_ivar(rights, :unix_rights, ios.freeze) unless ios.empty?
        rights
      end

      def ip_pktinfo(address, index, destination = nil)
        address = Primitive.packet_address(address, "AF_INET", 16, "addr")
        index = Primitive.c_unsigned(index)
        destination = destination.nil? ? address : Primitive.packet_address(destination, "AF_INET", 16, "spec_dst")
        new(AF_INET, IPPROTO_IP, IP_PKTINFO, [index, destination, address].pack("Ia4a4"))
      end

      def ipv6_pktinfo(address, index)
        address = Primitive.packet_address(address, "AF_INET6", 28, "addr")
        new(AF_INET6, IPPROTO_IPV6, IPV6_PKTINFO, [address, Primitive.c_unsigned(index)].pack("a16I"))
      end
    end

    def initialize(family, level, type, data)
      @family = Primitive.socket_family(family)
      @level = Primitive.socket_level(@family, level)
      @type = Primitive.control_message_type(@family, @level, type)
      @data = Primitive.to_str(data)
    end

    def family = @family
    def level = @level
    def type = @type
    def data = @data
    def int = Primitive.sized_data(@data, "int", 4).unpack1("i")

    def cmsg_is?(level, type)
      level = Primitive.socket_level(@family, level)
      Primitive.control_message_type(@family, level, type) == @type && level == @level
    end

    def unix_rights
      Primitive.expect_control(@level == SOL_SOCKET && @type == SCM_RIGHTS, "SCM_RIGHTS")
      @unix_rights
    end

    def timestamp
      unit = { SCM_TIMESTAMP => :usec, SCM_TIMESTAMPNS => :nsec }[@type]
      Primitive.expect_control(@level == SOL_SOCKET && unit && @data.bytesize == 16, "timestamp")
      Time.at(*@data.unpack("qq"), unit)
    end

    def ip_pktinfo
      Primitive.expect_control([@level, @type, @data.bytesize] == [IPPROTO_IP, IP_PKTINFO, 12], "IP_PKTINFO")
      index, *addresses = @data.unpack("Ia4a4")
      destination, address = addresses.map do |bytes|
        Primitive.new_addrinfo(Primitive.pack_ip_address(bytes), PF_INET, 0)
      end
      [address, index, destination]
    end

    def ipv6_pktinfo
      Primitive.expect_control([@level, @type, @data.bytesize] == [IPPROTO_IPV6, IPV6_PKTINFO, 20], "IPV6_PKTINFO")
      bytes, index = @data.unpack("a16I")
      scope = bytes.unpack1("n") & 0xffc0 == 0xfe80 ? index : 0
      [Primitive.new_addrinfo(Primitive.pack_ip_address(bytes, 0, scope), PF_INET6, 0), index]
    end

    def ipv6_pktinfo_addr = ipv6_pktinfo[0]
    def ipv6_pktinfo_ifindex = ipv6_pktinfo[1]

    def inspect
      family, level, type = Primitive.describe_socket_item(@family, @level, @type, "SCM_", "cmsg_level", "cmsg_type")
      words = [family, level, type, *(Primitive.describe_control(self, level, type) || @data.dump)]
      "#<#{Primitive.class_of(self)}: #{words.join(" ")}>"
    end
  end
end

def Primitive.expect_control(holds, kind) = holds || Primitive.raise(TypeError, "#{kind} ancillary data expected")

def Primitive.packet_address(value, family, size, role)
  address = Primitive.address_argument(value)
  Primitive.raise(ArgumentError, "#{role} size different to #{family} sockaddr") unless address.bytesize == size
  return Primitive.ip_bytes(address) if Primitive.address_family(address) == Primitive.socket_family(family)

  Primitive.raise(ArgumentError, "#{role} is not #{family} sockaddr")
end

# Words, or nil unless the message is known and the data has its size.
def Primitive.describe_control(control, level, type)
  data = control.data
  case [level, type, data.bytesize]
  in ["SOCKET", "RIGHTS", size] if size % 4 == 0 then data.unpack("i*")
  in ["SOCKET", "CREDENTIALS", 12] then Kernel.format("pid=%d uid=%d gid=%d (ucred)", *data.unpack("I3"))
  in ["SOCKET", "TIMESTAMP", 16] then control.timestamp.strftime("%F %T.%6N")
  in ["SOCKET", "TIMESTAMPNS", 16] then control.timestamp.strftime("%F %T.%9N")
  in ["IP", "TTL", 4] | ["IPV6", "HOPLIMIT", 4] then control.int
  in ["IP", "PKTINFO", 12]
    address, index, destination = control.ip_pktinfo
    [address.ip_address, Primitive.describe_interface(index), "spec_dst:#{destination.ip_address}"]
  in ["IPV6", "PKTINFO", 20]
    [Primitive.show_ip_bytes(data.byteslice(0, 16)), Primitive.interface_name(index = data.unpack1("x16I")) || index]
  else nil
  end
end
