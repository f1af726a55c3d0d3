# frozen_string_literal: true

require "rbconfig"
require "shinku"

module Shinku
  # Starts the bundled debug gem, for --debugger and for programs that have not loaded it.
  module Debugger
    GEMS = %w[debug irb reline].freeze

    class << self
      # For --debugger. As with the profilers, it returns what to call at the end.
      def start(socket_path)
        load_gem or raise Error, "RUBY_DEBUG_ENABLE has turned the debugger off"
        if socket_path
          require_relative "debugger/editor"
          Editor.listen(socket_path)
        else
          start_console(no_sigint_hook: false)
        end
        DEBUGGER__.add_line_breakpoint($PROGRAM_NAME, 0, oneshot: true, hook_call: false)
        -> { DEBUGGER__.skip_all }
      end

      # For binding.break and debugger.
      def prepare = load_gem && start_console(no_sigint_hook: true)

      private

      # A bundle need not list these gems. None is activated, so it may also choose other versions later.
      def load_gem
        folder = File.join(RbConfig::CONFIG["rubylibprefix"], "gems", RbConfig::CONFIG["ruby_version"], "gems")
        $LOAD_PATH.concat(Dir.glob(GEMS.map { "#{it}-*/lib" }, base: folder).map { File.join(folder, it) })
        require "debug/session"
        defined?(DEBUGGER__)
      end

      def start_console(**)
        DEBUGGER__::CONFIG[:no_color] = true unless $stdout.tty?
        DEBUGGER__.start(nonstop: true, **)
        commands = DEBUGGER__::SESSION.instance_variable_get(:@commands)
        commands["threads"] = commands["thread"]
        commands["locals"] = commands["info"].dup.tap { it.block = proc { commands["info"].block.call("locals") } }
        commands["quit"] = commands["q"] = commands["quit!"]
      end
    end
  end
end
