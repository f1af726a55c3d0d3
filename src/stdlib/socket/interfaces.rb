# frozen_string_literal: true

# The machine's network interfaces.
class Socket
  class Ifaddr
    singleton_class.undef_method :new, :allocate

    def name = @name.dup
    def flags = @flags
    def addr = Primitive.interface_addrinfo(@address)
    def netmask = Primitive.interface_addrinfo(@netmask)
    def broadaddr = @flags.anybits?(IFF_BROADCAST) ? Primitive.interface_addrinfo(@far_address) : nil
    def dstaddr = @flags.anybits?(IFF_POINTOPOINT) ? Primitive.interface_addrinfo(@far_address) : nil

    def ifindex
      index = Primitive.posix_if_nametoindex(@name)
      index > 0 ? index : Primitive.raise(ArgumentError, "invalid interface name: #{@name}")
    end

    def inspect
      places = { "" => addr, "netmask=" => netmask, "broadcast=" => broadaddr, "dstaddr=" => dstaddr }.compact
      words = [@name, *Primitive.describe_interface_flags(@flags),
               *places.map { |label, address| "#{label}#{address.inspect_sockaddr}" }]
      "#<#{Primitive.class_of(self)} #{words.join(" ")}>"
    end
  end

  def self.getifaddrs
    Primitive.list_interfaces.map do |row|
      interface = Primitive.allocate(Ifaddr)
      %i[name flags address netmask far_address].zip(row) { |name, value| Primitive.set_ivar(interface, name, value) }
      interface
    end
  end

  def self.ip_address_list
    Socket.getifaddrs.filter_map { |interface| interface.addr if interface.flags.anybits?(IFF_UP) }.select(&:ip?)
  end
end

def Primitive.interface_addrinfo(address)
  address && Primitive.new_addrinfo(address, Primitive.address_family(address), 0)
end

def Primitive.describe_interface_flags(flags)
  names = %w[UP BROADCAST DEBUG LOOPBACK POINTOPOINT RUNNING NOARP PROMISC NOTRAILERS ALLMULTI MASTER SLAVE MULTICAST
             PORTSEL AUTOMEDIA DYNAMIC].select { |name| flags.anybits?(Socket.const_get("IFF_#{name}")) }
  unnamed = flags & ~0xffff
  names << "0x#{unnamed.to_s(16)}" if unnamed != 0
  names.join(",") unless names.empty?
end
