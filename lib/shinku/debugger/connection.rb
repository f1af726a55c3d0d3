# frozen_string_literal: true

require "json"
require "socket"

module Shinku
  module Debugger
    # The messages of the Debug Adapter Protocol, to and from one editor on a Unix socket.
    class Connection
      LONGEST_HEADER = 1024
      LONGEST_MESSAGE = 64 << 20

      # Waits for the editor. Whoever connects can run code, so only this user may.
      def initialize(path)
        raise Error, "can't listen at #{path}: it exists already" if File.exist?(path)

        server = listen(path)
        warn "shinku: waiting for a debugger at #{path}"
        @socket = server.accept.binmode
        @writing = Mutex.new
        @sequence = 0
      ensure
        File.delete(path) if server
        server&.close
      end

      # nil once the editor has gone, or has sent something else.
      def receive
        header = @socket.gets("\r\n\r\n", LONGEST_HEADER) or return
        length = header[/^Content-Length: *(\d+)/i, 1].to_i
        raise Error, "it has no usable Content-Length" unless length.between?(1, LONGEST_MESSAGE)

        message = JSON.parse(@socket.read(length).to_s.force_encoding(Encoding::UTF_8))
        message.is_a?(Hash) ? message : raise(Error, "it is not an object")
      rescue Error, JSON::ParserError => e
        warn "shinku: the debugger got a bad message, and lets the program run on: #{e.message}"
      rescue IOError, SystemCallError
        nil
      end

      def respond(request, **fields)
        write(type: "response", request_seq: request["seq"], command: request["command"], **fields)
      end

      def notify(event, **body) = write(type: "event", event:, body:)
      def close = @socket.close

      private

      def listen(path)
        mask = File.umask(0o177)
        UNIXServer.new(path)
      rescue ArgumentError => e
        raise Error, "can't listen at #{path}: #{e.message}"
      ensure
        File.umask(mask)
      end

      def write(**message)
        @writing.synchronize do
          text = JSON.generate({ seq: @sequence += 1, **message })
          @socket.write("Content-Length: #{text.bytesize}\r\n\r\n", text)
        end
      rescue IOError, SystemCallError
        nil # The reader finds out too.
      end
    end
  end
end
