# frozen_string_literal: true

require_relative "../test_helper"
require "socket"

LOOPBACK = "127.0.0.1"

def with_connection
  TCPServer.open(LOOPBACK, 0) do |server|
    TCPSocket.open(LOOPBACK, server.addr[1]) do |client|
      accepted = server.accept
      yield client, accepted
    ensure
      accepted&.close
    end
  end
end

test "TCP carries lines both ways, and ends" do
  with_connection do |client, peer|
    client.puts "hello"
    assert_equal "hello\n", peer.gets
    peer.send("back", 0)
    assert_equal "back", client.recv(10)
    assert_equal client.addr, peer.peeraddr
    client.close_write
    assert_nil peer.recv(1)
    assert_raises(IOError) { client.write("x") }
  end
end

test "a write larger than the buffers waits for its reader" do
  with_connection do |client, peer|
    reader = Thread.new { peer.read }
    client.write("x" * 8_000_000)
    client.close_write
    assert_equal 8_000_000, reader.value.bytesize
  end
end

test "the non-blocking calls say what to wait for" do
  with_connection do |client, _|
    assert_equal :wait_readable, client.read_nonblock(1, exception: false)
    assert_raises(IO::WaitReadable, /recvfrom\(2\) would block/) { client.recv_nonblock(1) }
    nil until client.write_nonblock("x" * 65_536, exception: false) == :wait_writable
  end
  TCPServer.open(LOOPBACK, 0) do |server|
    assert_equal :wait_readable, server.accept_nonblock(exception: false)
    assert_raises(Errno::ENOTCONN) { server.gets }
  end
end

test "a refused connection names its target" do
  Addrinfo.tcp(LOOPBACK, 0).bind do |silent|
    port = silent.local_address.ip_port
    assert_raises(Errno::ECONNREFUSED, /connect\(2\) for "127.0.0.1" port #{port}/) { TCPSocket.new(LOOPBACK, port) }
    assert_raises(Errno::ECONNREFUSED, /connect\(2\) for 127.0.0.1:#{port}/) { Socket.tcp(LOOPBACK, port) }
  end
end

test "closing a server interrupts accept" do
  server = TCPServer.new(LOOPBACK, 0)
  waiter = Thread.new { assert_raises(IOError, "stream closed in another thread") { server.accept } }
  Thread.pass until waiter.stop?
  server.close
  waiter.join
end

test "connecting to a written-out address that does not answer times out with an Errno" do
  TCPServer.open(LOOPBACK, 0) do |server|
    server.listen(0)
    clients = []
    assert_raises(Errno::ETIMEDOUT) do
      9.times { clients << Socket.tcp(LOOPBACK, server.addr[1], connect_timeout: 0.05) }
    end
    clients.each(&:close)
  end
end

test "a timeout ends a read" do
  with_connection do |client, _|
    client.timeout = 0.01
    assert_raises(IO::TimeoutError) { client.read(1) }
  end
end

test "UDP keeps datagrams apart, and answers their source" do
  Socket.udp_server_sockets(LOOPBACK, 0) do |sockets|
    UDPSocket.open do |client|
      client.connect(LOOPBACK, sockets[0].local_address.ip_port)
      ["", "x" * 10_000].each do |message|
        client.send(message, 0)
        sockets[0].wait_readable
        Socket.udp_server_recv(sockets) { |text, source| source.reply(text.size.to_s) }
        assert_equal message.size.to_s, client.recvfrom(10)[0]
      end
    end
  end
end

test "UNIX sockets pass descriptors and credentials" do
  UNIXSocket.pair do |left, right|
    IO.pipe do |reader, writer|
      left.send_io(writer)
      right.recv_io.tap { |copy| copy.write("a") }.close
      left.sendmsg("m", 0, nil, Socket::AncillaryData.unix_rights(writer))
      text, _, _, control = right.recvmsg(scm_rights: true)
      control.unix_rights[0].tap { |copy| copy.write(text) }.close
      assert_equal "am", reader.read(2)
    end
    assert_equal [Process.euid, Process.egid], left.getpeereid
  end
end

test "a UNIX server removes its file" do
  with_temp_dir do |folder|
    Socket.unix_server_socket("#{folder}/s") do |server|
      UNIXSocket.open("#{folder}/s") { |client| assert_equal ["AF_UNIX", "#{folder}/s"], client.peeraddr }
      server.accept[0].close
    end
    assert_equal [], Dir.children(folder)
  end
end

test "addresses describe and marshal themselves" do
  address = Addrinfo.tcp("::1", 80)
  assert_equal "#<Addrinfo: [::1]:80 TCP>", address.inspect
  assert_equal address.inspect, Marshal.load(Marshal.dump(address)).inspect
  assert_equal [80, "::1"], Socket.unpack_sockaddr_in(address)
  assert_equal "#<Addrinfo: /a SOCK_STREAM>", Addrinfo.unix("/a").inspect
  assert_equal "#<Addrinfo: empty-sockaddr>", Addrinfo.new("").inspect
  assert Addrinfo.ip("172.31.0.1").ipv4_private?
  error = assert_raises(Socket::ResolutionError) { Addrinfo.getaddrinfo("x", 1, nil, nil, nil, Socket::AI_NUMERICHOST) }
  assert_equal Socket::EAI_NONAME, error.error_code
end

test "options take names, and show their values" do
  with_connection do |client, _|
    client.setsockopt(:TCP, :NODELAY, true)
    assert_equal "#<Socket::Option: INET TCP NODELAY 1>", client.getsockopt(:TCP, :NODELAY).inspect
    client.setsockopt(Socket::Option.linger(true, 3))
    assert_equal [true, 3], client.getsockopt(:SOCKET, :LINGER).linger
    assert_raises(SocketError, "unknown TCP level option name: NONE") { client.getsockopt(:TCP, :NONE) }
  end
end

test "the interfaces include loopback" do
  assert(Socket.getifaddrs.any? { |interface| interface.flags.anybits?(Socket::IFF_LOOPBACK) })
end

test "only Internet sockets have the levels of protocols" do
  assert_raises(SocketError, "unknown protocol level: IP") { Socket::Option.new(:UNIX, :IP, 1, "") }
  assert_equal Socket::SOL_SOCKET, Socket::Option.new(:UNIX, :SOCKET, 1, "").level
end
