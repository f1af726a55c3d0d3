# frozen_string_literal: true

# Socket, which offers the system calls as they are.
class Socket
  class << self
    def pair(family, type = nil, protocol = nil, &) = Primitive.socket_pair(self, family, type || :STREAM, protocol, &)
    alias socketpair pair
  end

  def initialize(family, type = nil, protocol = nil)
    Primitive.socket_create(self, Primitive.socket_family(family), Primitive.socket_type(type || SOCK_STREAM),
                            Primitive.c_int(protocol || 0))
  end

  def bind(address)
    bytes = Primitive.address_argument(address)
    Primitive.check_socket_call(Primitive.socket_bind(self, bytes), "bind") { Primitive.describe_address(bytes) }
  end

  def connect(address)
    bytes = Primitive.address_argument(address)
    Primitive.check_socket_call(Primitive.socket_connect(self, bytes), "connect") { Primitive.describe_address(bytes) }
  end

  def connect_nonblock(address, exception: true)
    bytes = Primitive.address_argument(address)
    Primitive.boolean_argument(exception, :exception)
    Primitive.nonblocking(Primitive.io_descriptor(self), true)
    result = Primitive.socket_start_connecting(self, bytes)
    if Primitive.failed_with?(result, Errno::EINPROGRESS)
      return exception ? Primitive.raise(IO::EINPROGRESSWaitWritable, "connect(2) would block") : :wait_writable
    end
    return 0 if !exception && Primitive.failed_with?(result, Errno::EISCONN)

    Primitive.check_socket_call(result, "connect") { Primitive.describe_address(bytes) }
  end

  def listen(backlog) = Primitive.socket_listen(self, backlog)
  def accept = Primitive.accepted_socket(*Primitive.socket_accept(self))

  def accept_nonblock(exception: true)
    Primitive.socket_accept_now(self, exception) do |descriptor, address|
      Primitive.accepted_socket(descriptor, address)
    end
  end

  def sysaccept
    descriptor, address = Primitive.socket_accept(self)
    [descriptor, Primitive.addrinfo_on(self, address)]
  end

  def recvfrom(length, flags = nil, buffer = nil)
    data, address = Primitive.receive_data(self, length, flags, buffer)
    [data, Primitive.addrinfo_on(self, address)] if data
  end

  def recvfrom_nonblock(length, flags = 0, buffer = nil, exception: true)
    Primitive.receive_data_now(self, length, flags, buffer, exception) do |data, address|
      [data, Primitive.addrinfo_on(self, address)]
    end
  end

  def ipv6only! = setsockopt(IPPROTO_IPV6, IPV6_V6ONLY, 1)
end

def Primitive.accepted_socket(descriptor, address)
  socket = Primitive.new_socket(Socket, descriptor)
  [socket, Primitive.addrinfo_on(socket, address)]
end
