# frozen_string_literal: true

require "shinku"
require_relative "debugger/console"
require_relative "debugger/session"

module Shinku
  # Stops a program and lets a person look around, at a console or from an editor.
  module Debugger
    autoload :Adapter, "#{__dir__}/debugger/adapter"

    # The program's own stack has frames from here, which nobody wants to see or step through.
    OWN_FOLDER = __dir__

    @session = Session.new(Console.new)

    class << self
      # For --debugger. Returns a Proc to call when the program has ended.
      def start(socket_path)
        @session.front_end = Adapter.new(socket_path) if socket_path
        @session.front_end.start(@session)
        -> { @session.finish }
      end

      # For binding.break and debugger. As with the debug gem, `pre` has commands to run first, and `do` has commands to
      # run in place of stopping.
      def enter(pre: nil, **options)
        unknown = options.keys - [:do]
        raise ArgumentError, "unknown keyword: #{unknown.first.inspect}" unless unknown.empty?

        commands = [pre, options[:do], ("continue" if options[:do])].compact.flat_map { _1.split(";;") }
        @session.pause(:debugger, commands:)
        nil
      end
    end
  end
end
