# frozen_string_literal: true

# Making sockets that listen, and the loops that serve them.
class Addrinfo
  def bind(&) = Primitive.yield_or_return(Primitive.bound_socket(self, true), &)

  def listen(backlog = Socket::SOMAXCONN, &)
    socket = Primitive.close_on_failure(Primitive.bound_socket(self, true)) { |bound| bound.listen(backlog) }
    Primitive.yield_or_return(socket, &)
  end
end

class Socket
  # Where a datagram came from, and the way to answer it.
  class UDPSource
    def initialize(remote_address, local_address, &reply)
      @remote_address = remote_address
      @local_address = local_address
      @reply = reply
    end

    def remote_address = @remote_address
    def local_address = @local_address
    def reply(message) = @reply.call(message)
    def inspect = "#<#{self.class}: #{@remote_address.inspect_sockaddr} to #{@local_address.inspect_sockaddr}>"
  end

  class << self
    def tcp_server_sockets(host = nil, port, &)
      sockets = Primitive.bind_all(host, port, SOCK_STREAM) { |socket| socket.listen(SOMAXCONN) }
      Primitive.yield_or_return_all(sockets, &)
    end

    def udp_server_sockets(host = nil, port, &)
      sockets = Primitive.bind_all(host, port, SOCK_DGRAM) do |socket|
        # Such a socket has to be told which of the machine's addresses each datagram was for.
        address = socket.local_address
        socket.setsockopt(IPPROTO_IPV6, IPV6_RECVPKTINFO, 1) if address.ipv6_unspecified?
        socket.setsockopt(IPPROTO_IP, IP_PKTINFO, 1) if address.ip_address == "0.0.0.0"
      end
      Primitive.yield_or_return_all(sockets, &)
    end

    def unix_server_socket(path)
      is_file = !Primitive.abstract_socket_name?(path)
      File.unlink(path) if is_file && File.socket?(path) && !File.symlink?(path) && File.owned?(path)
      socket = Addrinfo.unix(path).listen
      return socket unless defined?(yield)

      begin
        yield socket
      ensure
        Primitive.io_close_after_block(socket)
        File.unlink(path) if is_file
      end
    end

    def accept_loop(*sockets)
      sockets = sockets.flatten(1)
      Primitive.raise(ArgumentError, "no sockets") if sockets.empty?
      Kernel.loop do
        IO.select(sockets)[0].each do |server|
          connection, address = server.accept_nonblock(exception: false)
          yield connection, address unless connection == :wait_readable
        end
      end
    end

    def tcp_server_loop(host = nil, port, &block) = tcp_server_sockets(host, port) { |all| accept_loop(all, &block) }
    def unix_server_loop(path, &block) = unix_server_socket(path) { |server| accept_loop(server, &block) }
    def udp_server_loop_on(sockets, &block) = Kernel.loop { udp_server_recv(IO.select(sockets)[0], &block) }

    def udp_server_loop(host = nil, port, &block)
      udp_server_sockets(host, port) { |all| udp_server_loop_on(all, &block) }
    end

    def udp_server_recv(sockets)
      sockets.each do |socket|
        message, sender, _, *controls = socket.recvmsg_nonblock(exception: false)
        yield message, Primitive.udp_source(socket, sender, controls) unless message == :wait_readable
      end
    end
  end
end

def Primitive.bound_socket(info, reuses_address)
  Primitive.prepare_socket(info) do |socket|
    socket.setsockopt(Socket::SOL_SOCKET, Socket::SO_REUSEADDR, 1) if reuses_address
    socket.bind(info)
  end
end

def Primitive.yield_or_return_all(sockets)
  defined?(yield) ? yield(sockets) : sockets
ensure
  sockets.each { |socket| Primitive.io_close_after_block(socket) } if defined?(yield)
end

# A socket for each address of the host that can be bound, which the block then prepares. They all get the same port.
def Primitive.bind_all(host, port, type, &)
  infos = Addrinfo.getaddrinfo(host, port, nil, type, nil, Socket::AI_PASSIVE).uniq(&:to_sockaddr)
  Kernel.loop do
    sockets = Primitive.bind_each(infos, &)
    return sockets if sockets
  end
end

# nil if the port that the system chose for the first address is taken on another.
def Primitive.bind_each(infos, &)
  sockets = []
  last_error = nil
  infos.each do |info|
    follows = info.ip_port == 0 && !sockets.empty?
    info = info.family_addrinfo(info.ip_address, sockets[0].local_address.ip_port) if follows
    reuses_address = info.socktype == Socket::SOCK_STREAM || (info.ip_port != 0 && !follows)
    sockets << Primitive.close_on_failure(Primitive.bound_socket(info, reuses_address), &)
  rescue SystemCallError => e
    last_error = e
    next unless follows && Primitive.kind_of?(e, Errno::EADDRINUSE)

    sockets.each(&:close)
    return nil
  end
  sockets.empty? ? Kernel.raise(last_error) : sockets
end

def Primitive.udp_source(socket, sender, controls)
  local = socket.local_address
  reply_controls = []
  controls.each do |control|
    if local.ipv6? && control.cmsg_is?(:IPV6, :PKTINFO)
      address = control.ipv6_pktinfo_addr
    elsif local.ipv4? && control.cmsg_is?(:IP, :PKTINFO)
      address = control.ip_pktinfo[2]
    end
    next unless address

    local = Addrinfo.udp(address.ip_address, local.ip_port)
    reply_controls << control
  end
  Socket::UDPSource.new(sender, local) { |message| socket.sendmsg(message, 0, sender, *reply_controls) }
end
