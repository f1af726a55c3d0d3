# frozen_string_literal: true

# Making a socket and connecting it in one step.
class Socket
  class << self
    def tcp_fast_fallback
      setting = Primitive.get_ivar(Socket, :tries_in_parallel)
      setting.nil? ? [nil, "0"].include?(Primitive.getenv("RUBY_TCP_NO_FAST_FALLBACK")) : setting
    end

    def tcp_fast_fallback=(setting)
      Primitive.set_ivar(Socket, :tries_in_parallel, setting ? true : false)
    end

    def tcp(host, port, local_host = nil, local_port = nil, **, &)
      socket = Primitive.connect_to_host(host, port, local_host, local_port, **) do |result, function, address|
        Primitive.check_socket_call(result, function) { Primitive.describe_address(address) }
      end
      Primitive.yield_or_return(socket || Primitive.raise_connect_timeout(host, port, **), &)
    end

    def unix(path, &) = Addrinfo.unix(path).connect(&)
  end
end

class Addrinfo
  def family_addrinfo(*arguments)
    Primitive.raise(ArgumentError, "no address specified") if arguments.empty?
    if Primitive.kind_of?(other = arguments[0], Addrinfo)
      Primitive.raise(ArgumentError, "too many arguments") if arguments.size > 1
      return other if other.pfamily == pfamily && other.socktype == socktype

      Primitive.raise(ArgumentError, "Addrinfo type mismatch")
    end
    return Addrinfo.getaddrinfo(*arguments, pfamily, socktype, protocol)[0] if ip? && arguments.size == 2
    return Addrinfo.unix(arguments[0], socktype) if unix? && arguments.size == 1

    Primitive.raise(ArgumentError, "unexpected family") unless ip? || unix?
    needs = ip? ? "IP address needs host and port" : "UNIX socket needs single path argument"
    Primitive.raise(ArgumentError, "#{needs} but #{arguments.size} arguments given")
  end

  def connect(timeout: nil, &) = Primitive.connect_between(nil, self, timeout, &)
  def connect_from(*, timeout: nil, &) = Primitive.connect_between(family_addrinfo(*), self, timeout, &)
  def connect_to(*, timeout: nil, &) = Primitive.connect_between(self, family_addrinfo(*), timeout, &)
end

# Yields a new socket that suits the Addrinfo, and closes it if the block fails.
def Primitive.prepare_socket(info)
  Primitive.close_on_failure(Socket.new(info.pfamily, info.socktype, info.protocol)) do |socket|
    socket.ipv6only! if info.ipv6?
    yield socket
  end
end

def Primitive.connect_between(local, remote, timeout, &)
  connection = Primitive.prepare_socket(remote) do |socket|
    socket.bind(local) if local
    next socket.connect(remote) unless timeout

    result = Primitive.socket_try_to_connect(socket, Primitive.sockaddr_of(remote), timeout)
    Kernel.raise Errno::ETIMEDOUT, "user specified timeout for #{remote.inspect_sockaddr}" unless result
    Primitive.check_socket_call(result, "connect") { remote.inspect_sockaddr }
  end
  Primitive.yield_or_return(connection, &)
end

def Primitive.monotonic_seconds = Process.clock_gettime(Process::CLOCK_MONOTONIC)

# The class depends on whether CRuby would have tried several addresses at once.
def Primitive.raise_connect_timeout(host, port, fast_fallback: Socket.tcp_fast_fallback, **)
  is_written_out = host && !Primitive.fixnum?(Primitive.numeric_addresses(host.to_s, nil, [0, 0, 0, 0]))
  Primitive.raise_user_timeout(host, port) if fast_fallback && !is_written_out
  Kernel.raise Errno::ETIMEDOUT, "user specified timeout for #{host}:#{port}"
end

# A connected Socket, or nil if time runs out. If every address of the host fails, the block gets the last error's
# number, call and address.
def Primitive.connect_to_host(host, port, local_host, local_port, resolv_timeout: nil, connect_timeout: nil,
                              open_timeout: nil, fast_fallback: nil, &)
  if open_timeout && (connect_timeout || resolv_timeout)
    Primitive.raise(ArgumentError, "Cannot specify open_timeout along with connect_timeout or resolv_timeout")
  end
  deadline = Primitive.monotonic_seconds + Primitive.time_interval(open_timeout) if open_timeout
  routes = Primitive.routes_to_host(host, port, local_host, local_port, open_timeout || resolv_timeout)
  fast_fallback = Socket.tcp_fast_fallback if fast_fallback.nil?
  seconds = Primitive.time_interval(connect_timeout) if connect_timeout
  Primitive.race_to_connect(routes, fast_fallback, seconds, deadline, &)
end

# Pairs of a remote address and a local one or nil. The families take turns, in case one of them is broken.
def Primitive.routes_to_host(host, port, local_host, local_port, timeout)
  hints = [Socket::AF_UNSPEC, Socket::SOCK_STREAM, 0, 0]
  remotes = Primitive.resolve(host, port, hints, timeout)
  locals = Primitive.resolve(local_host, local_port, hints, timeout) unless local_host.nil? && local_port.nil?
  families = remotes.group_by { |row| row[1] }.filter_map do |family, rows|
    local = locals&.find { |row| row[1] == family }
    rows.map { |remote, _| [remote, local&.first] } if local || !locals
  end
  Primitive.raise(SocketError, "no appropriate local address") if families.empty?
  (0...remotes.size).flat_map { |turn| families.filter_map { |routes| routes[turn] } }
end

# Adds a socket to the attempts and returns nil, or else returns [minus errno, the call that gave it, its address].
def Primitive.start_attempt(attempts, remote, local)
  descriptor = Primitive.socket_open(Primitive.address_family(remote), Socket::SOCK_STREAM, 0)
  return [descriptor, "socket", remote] if descriptor < 0

  attempts[socket = Primitive.new_socket(Socket, descriptor)] = remote
  result = local ? Primitive.socket_bind(socket, local) : 0
  outcome =
    result < 0 ? [result, "bind", local] : [Primitive.socket_start_connecting(socket, remote), "connect", remote]
  return if outcome[0] == 0 || Primitive.connecting?(outcome[0])

  attempts.delete(socket)
  Primitive.io_close(socket)
  outcome
end

def Primitive.first_writable(sockets, seconds)
  return IO.select(nil, sockets, nil, seconds)&.dig(1, 0) if sockets.size > 1

  sockets[0] if Primitive.io_wait_for(sockets[0], IO::WRITABLE, seconds)
end

# Starts the next attempt when one fails, or in parallel after a quarter of a second, as RFC 8305 advises. Returns nil
# if time runs out.
def Primitive.race_to_connect(routes, in_parallel, seconds, deadline)
  attempts = {}
  until routes.empty? && attempts.empty?
    unless routes.empty?
      failure = Primitive.start_attempt(attempts, *routes.shift)
      next if failure

      limit = deadline || (seconds && (Primitive.monotonic_seconds + seconds))
    end
    left = limit && [limit - Primitive.monotonic_seconds, 0].max
    is_staggered = in_parallel && !routes.empty? && (left.nil? || left > 0.25)
    if (socket = Primitive.first_writable(attempts.keys, is_staggered ? 0.25 : left))
      failure = [-Primitive.socket_setting(socket, Socket::SO_ERROR), "connect", attempts.delete(socket)]
      return socket if failure[0] == 0

      Primitive.io_close(socket)
    elsif !is_staggered && (deadline || routes.empty?)
      return
    end
  end
  yield(*failure)
ensure
  attempts.each_key { |loser| Primitive.io_close(loser) }
end
