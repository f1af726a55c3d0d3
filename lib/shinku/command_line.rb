# frozen_string_literal: true

require "shinku"

module Shinku
  # What the loader calls for the options that start a tool.
  module CommandLine
    class << self
      # For a tool that watches the program. Returns what to call when that has ended, which a forked child does not do.
      def watch(option, argument)
        finish = explaining_failure { start_watching(option, argument) }
        pid = Process.pid
        -> { explaining_failure(&finish) if Process.pid == pid }
      end

      def print_tree(source, path, selector)
        require "prism"
        tree = Prism.parse(source, filepath: path).value
        (selector ? definitions(tree, selector) : [tree]).each { $stdout.write(_1.inspect) }
      end

      def start_repl
        require "irb"
        IRB.start
      end

      private

      # As is_selected in src/bytecode/print.cpp.
      def definitions(node, selector, owner = "Object")
        wanted_owner, _, name = selector.rpartition(/[#.]/)
        is_wanted = node.type == :def_node && node.name.name == name
        return [node] if is_wanted && [nil, owner].include?(wanted_owner.split("::").last)

        owner = node.name.name if %i[class_node module_node].include?(node.type)
        node.compact_child_nodes.flat_map { definitions(_1, selector, owner) }
      end

      def start_watching(option, argument)
        case option
        when "profile" then Profiler.start(argument)
        when "profile-allocations" then Profiler.start(argument, allocations: true)
        when "profile-instructions" then InstructionProfile.start
        when "debugger" then Debugger.start(argument)
        end
      end

      def explaining_failure
        yield
      rescue Error, SystemCallError => e
        abort "shinku: #{e.message}"
      end
    end
  end
end
