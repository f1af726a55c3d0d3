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

      # For --compile and --pack. The arguments may hold --native and the options that start with --pack-. The block
      # gives the native code for a training and a script.
      def build(option, arguments)
        explaining_failure do
          is_listing, globs = take_pack_options(arguments) if option == "pack"
          training = take_training(arguments)
          script, output = files_in(option, arguments)
          next Packer.new(script, output, **globs).list if is_listing

          refuse_overwriting(output, source: script, training:)
          refuse_compiled(script) if option == "compile"
          Shinku.check_writable(output)
          source = File.binread(script).force_encoding(Encoding::UTF_8)
          native_code = training ? yield(training, script) : ""
          next compile(source, script, output, native_code) if option == "compile"

          Packer.new(script, output, **globs).pack(native_code, training)
        end
      end

      def print_tree(source, path, selector)
        explaining_failure { refuse_compiled(path) }
        require "prism"
        tree = Prism.parse(source, filepath: path).value
        (selector ? definitions(tree, selector) : [tree]).each { $stdout.write(_1.inspect) }
      end

      def start_repl
        require "irb"
        IRB.start
      end

      private

      def take_pack_options(arguments)
        globs = { includes: "--pack-include", excludes: "--pack-exclude", writable: "--pack-writable" }
        globs = globs.to_h do |key, name|
          kind = key == :writable ? "folder" : "glob"
          raise Error, "#{name} needs a #{kind}: #{name}=#{kind.upcase}" if arguments.intersect?([name, "#{name}="])

          given, rest = arguments.partition { _1.start_with?("#{name}=") }
          arguments.replace(rest)
          [key, given.map { _1.delete_prefix("#{name}=").force_encoding(Encoding::UTF_8) }]
        end
        [arguments.delete("--pack-list"), globs]
      end

      def take_training(arguments)
        given, rest = arguments.partition { _1.match?(/\A--native(=|\z)/) }
        arguments.replace(rest)
        raise Error, "--native needs a file from --train: --native=FILE" if given.intersect?(%w[--native --native=])

        given.last&.delete_prefix("--native=")
      end

      def files_in(option, arguments)
        _, output = arguments.slice!(arguments.index("-o"), 2) if arguments[...-1].include?("-o")
        raise Error, "usage: shinku --#{option} FILE [-o OUTPUT]" if arguments.size != 1 || arguments == ["-o"]

        script = arguments.first
        [script, output || "#{script.delete_suffix(File.extname(script))}#{".rbc" if option == "compile"}"]
      end

      def refuse_overwriting(output, **inputs)
        role, = inputs.find { |_, path| path && File.identical?(path, output) }
        raise Error, "#{output} is the #{role}: name another file with -o" if role
      end

      def refuse_compiled(path)
        raise Error, "#{path} is compiled: name its source" if path.end_with?(".rbc")
      end

      def compile(source, script, output, native_code)
        require "shinku/compiler"
        bytes = Compiler.compiled_file(source, script, native_code)
        Shinku.replace_file(output) { _1.write(bytes) }
      end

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
        when "profile-wall" then Profiler.start(argument, wall: true)
        when "profile-allocations" then Profiler.start(argument, allocations: true)
        when "profile-instructions" then InstructionProfile.start
        when "debugger" then Debugger.start(argument)
        end
      end

      def explaining_failure
        yield
      rescue Error, SystemCallError, SyntaxError => e
        abort "shinku: #{e.message.sub(/ @ \w+/, "")}"
      rescue Interrupt
        raise SignalException, "INT" # This ends the process in the same way, with no backtrace of the tool's.
      end
    end
  end
end
