# frozen_string_literal: true

# TCP and UDP sockets, which take hosts and ports where Socket takes addresses.
class IPSocket < BasicSocket
  def self.getaddress(host) = Primitive.numeric_host(Primitive.resolve(host, nil)[0][0])

  undef_method :getpeereid

  def addr(reverse_lookup = nil) = Primitive.ip_address_row(Primitive.own_address(self), reverse_lookup, self)
  def peeraddr(reverse_lookup = nil) = Primitive.ip_address_row(Primitive.peer_address(self), reverse_lookup, self)

  def recvfrom(length, flags = nil, buffer = nil)
    data, address = Primitive.receive_data(self, length, flags, buffer)
    [data, address.empty? ? nil : Primitive.ip_address_row(address, nil, self)] if data
  end

  def inspect
    text = super
    return text if !Primitive.io_is?(self, :initialized) || Primitive.io_closed?(self)
    return text unless Primitive.ip_family?(Primitive.family_of_socket(self))

    family, port, _, host = Primitive.ip_address_row(Primitive.own_address(self), false, nil)
    "#{text.chop}, #{family}, #{host}, #{port}>"
  end
end

class TCPSocket < IPSocket
  def self.gethostbyname(host)
    Primitive.warn(:always, "TCPSocket.gethostbyname is deprecated; use Addrinfo.getaddrinfo instead.")
    Primitive.host_entry(host) { |address| Primitive.numeric_host(address) }
  end

  def initialize(host, port, local_host = nil, local_port = nil, **)
    connection = Primitive.connect_to_host(host, port, local_host, local_port, **) do |result, function, _|
      subject = function == "bind" ? [local_host, local_port] : [host, port]
      Primitive.check_socket_call(result, function) { Primitive.describe_host_and_port(*subject) }
    end
    Primitive.raise_user_timeout(host, port) unless connection
    Primitive.socket_set_up(self, Primitive.io_descriptor(connection))
    Primitive.io_attach(connection, -1, File::RDWR)
  end
end

class TCPServer < TCPSocket
  def initialize(host = nil, port)
    port = 0 if port.nil? && host.nil?
    rows = Primitive.resolve(host, port, [Socket::AF_UNSPEC, Socket::SOCK_STREAM, 0, Socket::AI_PASSIVE])
    result = Primitive.first_success(rows) do |address, family, type, protocol|
      descriptor = Primitive.socket_open(family, type, protocol)
      next descriptor if descriptor < 0

      Primitive.socket_set_up(self, descriptor)
      Primitive.socket_set_option(self, Socket::SOL_SOCKET, Socket::SO_REUSEADDR, [1].pack("i"))
      Primitive.socket_bind(self, address).tap { |bound| Primitive.io_close(self) if bound < 0 }
    end
    Primitive.check_socket_call(result, "bind") { Primitive.describe_host_and_port(host, port) }
    Primitive.close_on_failure(self) { Primitive.socket_listen(self, Socket::SOMAXCONN) }
  end

  def listen(backlog) = Primitive.socket_listen(self, backlog)
  def accept = Primitive.new_socket(TCPSocket, Primitive.socket_accept(self)[0])
  def sysaccept = Primitive.socket_accept(self)[0]

  def accept_nonblock(exception: true)
    Primitive.socket_accept_now(self, exception) { |descriptor, _| Primitive.new_socket(TCPSocket, descriptor) }
  end
end

class UDPSocket < IPSocket
  def initialize(family = Socket::AF_INET)
    descriptor = Primitive.socket_open(Primitive.socket_family(family), Socket::SOCK_DGRAM, 0)
    Primitive.socket_set_up(self, Primitive.check_call(descriptor, "socket(2) - udp"))
  end

  def bind(host, port) = Primitive.for_udp_host(self, host, port, "bind") { |to| Primitive.socket_bind(self, to) }

  def connect(host, port)
    Primitive.for_udp_host(self, host, port, "connect") { |to| Primitive.socket_connect(self, to) }
  end

  def send(message, flags, *destination)
    return super unless destination.size == 2

    message = Primitive.to_str(message)
    flags = Primitive.c_int(flags)
    Primitive.for_udp_host(self, *destination, "sendto") { |to| Primitive.socket_send(self, message, flags, to, nil) }
  end

  def recvfrom_nonblock(length, flags = 0, buffer = nil, exception: true)
    Primitive.receive_data_now(self, length, flags, buffer, exception) do |data, address|
      [data, address.empty? ? nil : Primitive.ip_address_row(address, nil, self)]
    end
  end
end

# The first result of the block that is not minus errno, or else the last.
def Primitive.first_success(rows)
  result = nil
  rows.each { |row| break if (result = yield row) >= 0 }
  result
end

def Primitive.for_udp_host(socket, host, port, function)
  rows = Primitive.resolve(host, port, [Primitive.family_of_socket(socket), Socket::SOCK_DGRAM, 0, 0])
  result = Primitive.first_success(rows) { |address, _| yield address }
  Primitive.check_socket_call(result, function) { Primitive.describe_host_and_port(host, port) }
end

def Primitive.describe_host_and_port(host, port) = "#{host.inspect} port #{port}"
