# frozen_string_literal: true

# Sockets between the processes of one machine.
class UNIXSocket < BasicSocket
  class << self
    def pair(type = :STREAM, protocol = 0, &) = Primitive.socket_pair(self, Socket::AF_UNIX, type, protocol, &)
    alias socketpair pair
  end

  def initialize(path)
    Primitive.open_unix_socket(self, path) { |address| Primitive.socket_connect(self, address) }
  end

  def path = (@path ||= Primitive.unix_path_of(Primitive.own_address(self)).freeze).dup
  def addr = [+"AF_UNIX", Primitive.unix_path_of(Primitive.own_address(self))]
  def peeraddr = [+"AF_UNIX", Primitive.unix_path_of(Primitive.peer_address(self))]

  def recvfrom(length, flags = nil, buffer = nil)
    data, address = Primitive.receive_data(self, length, flags, buffer)
    [data, [+"AF_UNIX", Primitive.unix_path_of(address)]] if data
  end

  def send_io(io)
    unless Primitive.responds_to?(io, :fileno)
      io = Primitive.try_convert(io, Integer, :to_int) || Primitive.raise(TypeError, "neither IO nor file descriptor")
    end
    descriptor = [Primitive.c_int(Primitive.kind_of?(io, Integer) ? io : io.fileno)].pack("i")
    control = Primitive.pack_control(Socket::SOL_SOCKET, Socket::SCM_RIGHTS, descriptor)
    Primitive.check_call(Primitive.socket_send(self, "\0", 0, nil, control), "sendmsg(2)")
    nil
  end

  def recv_io(klass = IO, mode = nil)
    result = Primitive.when_ready(self, IO::READABLE) { Primitive.socket_receive_once(self, 1, 0, 4096) }
    controls = Primitive.check_call(result, "recvmsg(2)")[3]
    descriptors = Primitive.unpack_controls(controls).flat_map { |control| Primitive.passed_descriptors(*control) }
    unless descriptors.size == 1
      Primitive.discard_controls(controls)
      Primitive.raise(SocketError, "file descriptor was not passed (#{descriptors.size} arrived, 1 expected)")
    end
    klass.nil? ? descriptors[0] : klass.for_fd(descriptors[0], *([mode] unless mode.nil?))
  end
end

class UNIXServer < UNIXSocket
  def initialize(path)
    @path = Primitive.open_unix_socket(self, path) { |address| Primitive.socket_bind(self, address) }.dup.freeze
    Primitive.close_on_failure(self) { Primitive.socket_listen(self, Socket::SOMAXCONN) }
  end

  def listen(backlog) = Primitive.socket_listen(self, backlog)
  def accept = Primitive.new_socket(UNIXSocket, Primitive.socket_accept(self)[0])
  def sysaccept = Primitive.socket_accept(self)[0]

  def accept_nonblock(exception: true)
    Primitive.socket_accept_now(self, exception) { |descriptor, _| Primitive.new_socket(UNIXSocket, descriptor) }
  end
end

# A name in the abstract namespace starts with a NUL, and an empty one asks the system to choose such a name.
def Primitive.abstract_socket_name?(path) = path.empty? || path.getbyte(0) == 0

# The block connects or binds. Returns the path as a String.
def Primitive.open_unix_socket(socket, path)
  name = Primitive.try_convert(path, String, :to_str)
  path = name && Primitive.abstract_socket_name?(name) ? name : Primitive.path(name || path)
  real = Primitive.writable_path(path) unless Primitive.abstract_socket_name?(path)
  address = Primitive.pack_unix_address(real && path.start_with?("/") ? real : path)
  Primitive.close_on_failure(Primitive.socket_create(socket, Socket::AF_UNIX, Socket::SOCK_STREAM)) do
    Primitive.check_socket_call(yield(address), "connect") { path.include?("\0") ? path.inspect : path }
  end
  path
end
