# frozen_string_literal: true

require "socket"

# Asks for pages in turn, one at a time. It does far less than Net::HTTP, so nearly all the time is the server's.
class Client
  def initialize(socket, paths)
    @socket = socket
    @paths = paths.dup
  end

  def seconds_for(count)
    start = Process.clock_gettime(Process::CLOCK_MONOTONIC)
    count.times { get(@paths.rotate!.last) }
    Process.clock_gettime(Process::CLOCK_MONOTONIC) - start
  end

  private

  def get(path)
    @socket.write("GET #{path} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
    head = @socket.gets("\r\n\r\n")
    abort "#{path} gave #{head.inspect}" unless head&.start_with?("HTTP/1.1 200")

    @socket.read(Integer(head[/^content-length: (\d+)/i, 1]))
    reconnect if head.match?(/^connection: close/i)
  end

  def reconnect
    address = @socket.remote_address
    @socket.close
    @socket = address.connect
  end
end
