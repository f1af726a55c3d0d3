# frozen_string_literal: true

# What all sockets can do, apart from sending and receiving: addresses, options, connecting and shutting down.
class BasicSocket
  class << self
    def for_fd(descriptor)
      descriptor = Primitive.c_int(descriptor)
      Primitive.check_call(Primitive.status_flags(descriptor), "fstat(2)")
      socket = Primitive.new_socket(self, descriptor)
      return socket if socket.stat.socket?

      Primitive.io_attach(socket, -1, File::RDWR)
      Kernel.raise Errno::EBADF, "not a socket file descriptor"
    end

    def do_not_reverse_lookup = !Primitive.get_ivar(BasicSocket, :looks_up_by_default)

    def do_not_reverse_lookup=(setting)
      Primitive.set_ivar(BasicSocket, :looks_up_by_default, !setting)
    end
  end

  undef_method :initialize

  def do_not_reverse_lookup
    Primitive.io_descriptor(self)
    !@looks_up_names
  end

  def do_not_reverse_lookup=(setting)
    Primitive.io_descriptor(self)
    @looks_up_names = !setting
  end

  def close_read = Primitive.socket_close_half(self, Socket::SHUT_RD, :readable, :writable)
  def close_write = Primitive.socket_close_half(self, Socket::SHUT_WR, :writable, :readable)

  def shutdown(how = nil)
    how = how.nil? ? Socket::SHUT_RDWR : Primitive.socket_number(how, "shutdown argument", "SHUT_")
    unless how.between?(Socket::SHUT_RD, Socket::SHUT_RDWR)
      Primitive.raise(ArgumentError, "`how' should be either :SHUT_RD, :SHUT_WR, :SHUT_RDWR")
    end
    Primitive.check_call(Primitive.posix_shutdown(Primitive.io_descriptor(self), how), "shutdown(2)")
  end

  def getsockopt(level, name)
    family = Primitive.family_of_socket(self)
    level = Primitive.socket_level(family, level)
    name = Primitive.socket_option_name(family, level, name)
    Socket::Option.new(family, level, name, Primitive.socket_option(self, level, name))
  end

  def setsockopt(*arguments)
    if arguments.size == 1
      option = arguments[0]
      Primitive.check_type(option, Socket::Option)
      arguments = [option.level, option.optname, option.data]
    end
    Primitive.check_argument_count(arguments, 3, 3)
    level, name, value = arguments
    family = Primitive.family_of_socket(self)
    level = Primitive.socket_level(family, level)
    name = Primitive.socket_option_name(family, level, name)
    value = value ? 1 : 0 if Primitive.same?(value, true) || Primitive.same?(value, false)
    bytes = Primitive.fixnum?(value) ? [Primitive.c_int(value)].pack("i") : Primitive.to_str(value)
    Primitive.check_call(Primitive.socket_set_option(self, level, name, bytes), "setsockopt(2)")
  end

  def getsockname = Primitive.own_address(self)
  def getpeername = Primitive.peer_address(self)
  def getpeereid = Primitive.socket_option(self, Socket::SOL_SOCKET, Socket::SO_PEERCRED).unpack("x4II")
  def local_address = Primitive.addrinfo_on(self, Primitive.own_address(self))
  def remote_address = Primitive.addrinfo_on(self, Primitive.peer_address(self))

  def connect_address
    address = local_address
    Primitive.raise(SocketError, "unbound Unix socket") if address.unix? && address.unix_path.empty?
    return address unless address.ip?

    Primitive.raise(SocketError, "unbound IPv#{address.ipv4? ? 4 : 6} socket") if address.ip_port == 0
    loopback = { "0.0.0.0" => "127.0.0.1", "::" => "::1", "::ffff:0.0.0.0" => "::1" }[address.ip_address]
    return address unless loopback

    Addrinfo.new(Socket.sockaddr_in(address.ip_port, loopback), address.pfamily, address.socktype, address.protocol)
  end
end

def Primitive.socket_set_up(socket, descriptor)
  Primitive.io_attach(socket, descriptor, File::RDWR)
  Primitive.io_set(socket, :sync, true)
  Primitive.io_set(socket, :binary, true)
  Primitive.io_set_external(socket, Encoding::BINARY)
  Primitive.set_ivar(socket, :looks_up_names, true) if Primitive.get_ivar(BasicSocket, :looks_up_by_default)
  socket
end

def Primitive.new_socket(klass, descriptor) = Primitive.socket_set_up(Primitive.allocate(klass), descriptor)

def Primitive.socket_create(socket, family, type, protocol = 0)
  Primitive.socket_set_up(socket, Primitive.check_call(Primitive.socket_open(family, type, protocol), "socket(2)"))
end

def Primitive.socket_pair(klass, family, type, protocol, &)
  result = Primitive.socket_open_pair(Primitive.socket_family(family), Primitive.socket_type(type),
                                      Primitive.c_int(protocol || 0))
  ends = Primitive.check_call(result, "socketpair(2)").map { |descriptor| Primitive.new_socket(klass, descriptor) }
  Primitive.lend_pair(ends, &)
end

# Closes the socket unless the block returns.
def Primitive.close_on_failure(socket)
  yield socket
  has_succeeded = true
  socket
ensure
  Primitive.io_close(socket) unless has_succeeded
end

def Primitive.yield_or_return(socket, &) = defined?(yield) ? Primitive.io_yield_and_close(socket, &) : socket

def Primitive.socket_close_half(socket, how, own, other)
  descriptor = Primitive.io_descriptor(socket)
  Primitive.io_flush(socket) if how == Socket::SHUT_WR
  Primitive.posix_shutdown(descriptor, how)
  Primitive.io_is?(socket, other) ? Primitive.io_set(socket, own, false) : Primitive.io_close(socket)
  nil
end

def Primitive.own_address(socket) = Primitive.check_call(Primitive.socket_own_name(socket), "getsockname(2)")
def Primitive.peer_address(socket) = Primitive.check_call(Primitive.socket_peer_name(socket), "getpeername(2)")

def Primitive.socket_option(socket, level, name)
  Primitive.check_call(Primitive.socket_get_option(socket, level, name), "getsockopt(2)")
end

def Primitive.socket_setting(socket, name) = Primitive.socket_option(socket, Socket::SOL_SOCKET, name).unpack1("i")

def Primitive.family_of_socket(socket)
  address = Primitive.socket_own_name(socket)
  Primitive.fixnum?(address) ? Socket::AF_UNSPEC : Primitive.address_family(address)
end

def Primitive.addrinfo_on(socket, address)
  Primitive.new_addrinfo(address, Primitive.address_family(address), Primitive.socket_setting(socket, Socket::SO_TYPE))
end

# The block names the subject of a failed call, since that is too dear to work out beforehand.
def Primitive.check_socket_call(result, function)
  Primitive.fixnum?(result) && result < 0 ? Primitive.check_call(result, "#{function}(2) for #{yield}") : result
end

def Primitive.socket_listen(socket, backlog)
  backlog = Primitive.c_int(backlog)
  Primitive.check_call(Primitive.posix_listen(Primitive.io_descriptor(socket), backlog), "listen(2)")
end

def Primitive.connecting?(result)
  Primitive.failed_with?(result, Errno::EINPROGRESS) || Primitive.failed_with?(result, Errno::EALREADY)
end

# Zero, or minus errno. nil if the seconds, or else the socket's timeout, run out.
def Primitive.socket_try_to_connect(socket, address, seconds)
  result = Primitive.socket_start_connecting(socket, address)
  # The queue of a UNIX server is full, and nothing tells when there is room again.
  while Primitive.failed_with?(result, Errno::EAGAIN)
    Kernel.sleep(0.001)
    result = Primitive.socket_start_connecting(socket, address)
  end
  return result unless Primitive.connecting?(result)

  -Primitive.socket_setting(socket, Socket::SO_ERROR) if Primitive.io_wait_for(socket, IO::WRITABLE, seconds)
end

def Primitive.socket_connect(socket, address)
  Primitive.socket_try_to_connect(socket, address, nil) ||
    Primitive.raise(IO::TimeoutError, "user specified timeout for #{Primitive.describe_address(address)}")
end

# [descriptor, address]
def Primitive.socket_accept(socket)
  Primitive.check_call(Primitive.when_ready(socket, IO::READABLE) { Primitive.socket_accept_once(socket) }, "accept(2)")
end

# Yields the descriptor and the address.
def Primitive.socket_accept_now(socket, exception)
  Primitive.boolean_argument(exception, :exception)
  Primitive.nonblocking(Primitive.io_descriptor(socket), true)
  result = Primitive.socket_accept_once(socket)
  if Primitive.failed_with?(result, Errno::EAGAIN) || Primitive.failed_with?(result, Errno::ECONNABORTED)
    return Primitive.would_block(IO::READABLE, "accept(2)", exception)
  end

  yield Primitive.check_call(result, "accept(2)")
end

# Repeats the block's call for as long as it would block.
def Primitive.when_ready(socket, event)
  while Primitive.failed_with?(result = yield, Errno::EAGAIN)
    Primitive.io_wait_for(socket, event, nil) || Primitive.raise_io_timeout
  end
  result
end
