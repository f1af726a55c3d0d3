# frozen_string_literal: true

require_relative "commands"

module Shinku
  module Debugger
    # The front end for a person at a terminal. It uses the process's own streams, whatever $stdin and $stdout are.
    # rubocop:disable Style/GlobalStdStream
    class Console
      PROMPT = "(rdbg) "

      # Ctrl-C stops the program at its next line. If it is waiting and gets to none, a second one interrupts it.
      def start(session)
        trap(:INT) do
          raise Interrupt if @is_attending || session.stopping_soon?

          Thread.new { session.stop_soon } # A handler may take no lock.
        end
        session.stop_soon
      end

      def finish = nil

      def attend(session, stop)
        @is_attending = true
        commands = Commands.new(session, stop, self)
        commands.announce
        pending = stop.commands.dup
        catch(:resume) { loop { take_command(commands, pending) } }
      ensure
        @is_attending = false
      end

      def puts(*lines)
        STDOUT.puts(*lines)
        STDOUT.flush
      end

      def emphasize(text) = STDOUT.tty? && ENV.fetch("NO_COLOR", "").empty? ? "\e[1m#{text}\e[m" : text

      private

      def take_command(commands, pending)
        line = pending.shift || read_line or return commands.detach
        line = line.strip
        line = @repeated if line.empty?
        @repeated = (line if line&.match?(Commands::REPEATABLE))
        commands.run(line) if line
      rescue SystemExit
        raise
      rescue Interrupt
        puts ""
      rescue Exception => e # rubocop:disable Lint/RescueException
        puts e.is_a?(Error) ? e.message : "#{e.class}: #{e.message}"
      end

      def read_line
        return Reline.readline(PROMPT, true) if STDIN.tty? && STDOUT.tty? && line_editor?

        STDOUT.print(PROMPT)
        STDOUT.flush
        STDIN.gets&.tap { puts _1 unless STDIN.tty? }
      rescue IOError, SystemCallError
        nil
      end

      # A bundle may leave it out.
      def line_editor?
        @has_line_editor = require("reline") || true if @has_line_editor.nil?
        @has_line_editor
      rescue LoadError
        @has_line_editor = false
      end
    end
    # rubocop:enable Style/GlobalStdStream
  end
end
