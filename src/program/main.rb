# frozen_string_literal: true

# From the command line to the exit status.

def Primitive.main
  Primitive.run_command_line(Primitive.command_line)
rescue Exception => e
  Primitive.shut_down(e)
else
  Primitive.shut_down(nil)
end

def Primitive.run_command_line(arguments)
  Primitive.initialize_global(:$0, arguments.shift)
  Primitive.install_default_signal_handlers
  options = { load_path: [], libraries: [], features: {}, categories: {} }
  return Primitive.run_packed_program(arguments, options) if Primitive.packed? && !Primitive.started_as_ruby?

  Primitive.prepare_packed_ruby(options) if Primitive.packed?
  Primitive.parse_options(arguments, options)
  Primitive.parse_rubyopt(options)
  return $stdout.write(options[:print]) if options[:print]

  $stdout.puts RUBY_DESCRIPTION if options[:shows_version]
  return if (options[:shows_version] || options[:needs_no_script]) && !options[:source] && arguments.empty?

  return Primitive.run_builder(arguments, options) if options[:builder]
  return Primitive.run_repl(options) if arguments.empty? && Primitive.wants_repl?(options)

  path = options[:source] ? +"-e" : arguments.shift || +"-"
  path = Primitive.find_script(path) if options[:S]
  path.force_encoding(Encoding::UTF_8) unless path.ascii_only? # As __FILE__ is, which programs compare with $0.
  source = options[:source] || Primitive.read_script(path, options)
  source.force_encoding(options[:source_encoding] || (options[:source] ? Encoding.find("locale") : Encoding::UTF_8))
  Primitive.apply_options(options)
  Primitive.take_script_switches(arguments) if options[:s]
  arguments.each { |argument| argument.force_encoding(Encoding.default_external) } if options[:external]
  ARGV.replace(arguments)
  Primitive.set_ivar(Process, :argv0, Primitive.initialize_global(:$0, path).dup.freeze)
  Primitive.require_libraries(options) unless Primitive.only_checks?(options)
  Primitive.start_watchers(options[:watchers]) if options[:watchers]
  Primitive.run_script(source, path, options)
end

def Primitive.require_libraries(options)
  options[:libraries].each { |library| Primitive.main_object.__send__(:require, library) }
end

def Primitive.wants_repl?(options)
  [:source, :c, :n, :p, :x, :watchers, "dump-ast", "dump-bytecode"].none? { |key| options[key] } && $stdin.tty?
end

def Primitive.run_repl(options)
  Primitive.apply_options(options)
  Primitive.initialize_global(:$0, +"irb")
  Primitive.require_libraries(options)
  Shinku::CommandLine.start_repl
end

def Primitive.run_builder(arguments, options)
  Primitive.apply_options(options)
  arguments = [*options[:builder_arguments], *("--native=#{options["native"]}" if options["native"]), *arguments]
  Shinku::CommandLine.build(options[:builder], arguments) { |path, script| Primitive.native_code_for(path, script) }
end

# Profilers and the debugger. shut_down ends them.
def Primitive.start_watchers(watchers)
  endings = Primitive.set_ivar(Kernel, :watcher_endings, [])
  watchers.each { |option, argument| endings << Shinku::CommandLine.watch(option, argument) }
end

def Primitive.parse_rubyopt(options)
  return if options[:features]["rubyopt"] == false || !(text = Primitive.getenv("RUBYOPT"))

  words = text.split
  words[0] = "-#{words[0]}" unless words.empty? || words[0].start_with?("-")
  options[:in_rubyopt] = true
  Primitive.parse_options(words, options)
  options[:in_rubyopt] = false
end

def Primitive.apply_options(options)
  Primitive.quietly do
    Encoding.default_external = options[:external] if options[:external]
    Encoding.default_internal = options[:internal] if options[:internal]
  end
  [$stdin, $stdout, $stderr].each { |stream| stream.set_encoding(nil) } if options[:internal]
  limit = options[:backtrace_limit] || options[:default_backtrace_limit]
  Primitive.set_ivar(Thread::Backtrace, :limit, limit) if limit
  Primitive.warn(:verbose, "-K is specified; it is for 1.8 compatibility and may cause odd behavior") if options[:K]
  Primitive.set_frozen_string_literals(options[:features]["frozen-string-literal"])
  Primitive.locate_literals(true) if options[:locates_literals]
  Primitive.enable_code_cache unless options[:features]["cache"] == false
  Primitive.set_up_load_path(options[:load_path], options[:bundle_path] || [])
  Primitive.offer_gems(options[:features]) unless options[:features]["gems"] == false
  Primitive.set_up_line_loop(options) if options[:n] || options[:p] || options[:l] || options[:a]
  Primitive.configure_threads(options["gvl"], options["thread-stress"], options["thread-stats"])
  Primitive.configure_collector(options["gc-stress"] || 0, options["gc-verify"])
  Primitive.configure_jit(options[:features]["jit"] != false, options["jit-stress"] || false,
                          options["jit-stats"], options["jit-perf"])
  dumps = options.values_at("dump-ir", "dump-ir-passes", "dump-asm")
  Primitive.configure_jit_dumps(*dumps, options["dump-only"] || "") if dumps.any?
  unless options[:builder]
    Primitive.start_training(options["train"]) if options["train"]
    Primitive.use_training(options["native"]) if options["native"] && !options["train"]
  end
  Primitive.load_rubygems_for_bundler
end

def Primitive.offer_gems(features)
  Primitive.offer_rubygems
  Primitive.offer_did_you_mean unless features["did-you-mean"] == false
  Primitive.offer_error_highlight unless features["error-highlight"] == false
  Primitive.offer_syntax_suggest unless features["syntax-suggest"] == false
end

def Primitive.only_checks?(options) = options[:c] || options["dump-bytecode"] || options["dump-ast"]

def Primitive.run_script(source, path, options)
  script = [source, path, options.key?(:source), Primitive.line_switches(options), options[:first_line] || 1]
  return Primitive.run_main_script(*script) unless Primitive.only_checks?(options)

  listing = Primitive.check_main_script(*script, options["dump-bytecode"] && (options["dump-only"] || ""))
  Shinku::CommandLine.print_tree(source, path, options["dump-only"]) if options["dump-ast"]
  $stdout.write(listing || (options[:c] ? "Syntax OK\n" : ""))
end

def Primitive.line_switches(options)
  "#{"n" if options[:p]}#{%i[n p l a].select { |letter| options[letter] }.join}"
end

def Primitive.find_script(name)
  return name if name.start_with?("/", "./", "../")

  folders = "#{Primitive.getenv("RUBYPATH")}:#{Primitive.getenv("PATH")}".split(":").reject(&:empty?)
  paths = folders.map { |folder| "#{folder.sub(%r{\A~(?=/|\z)}) { Primitive.getenv("HOME") }}/#{name}" }
  found = paths.find do |path|
    Primitive.warn(:verbose, "openpath: pathname too long (ignored)") if path.bytesize >= 4096
    File.file?(path)
  end
  found || name
end

def Primitive.read_script(path, options)
  source = path == "-" || path.empty? ? Primitive.read_script_from_input : Primitive.read_script_file(path)
  if options[:x] || (source.start_with?("#!") && source.size > 2)
    first_line = source[0, source.index("\n") || 0]
    source = Primitive.skip_to_ruby(source, options) if options[:x] || !Primitive.ruby_shebang?(first_line)
    shebang = source[0, source.index("\n") || source.size]
    if shebang.end_with?("\r") && !$VERBOSE.nil?
      Primitive.emit_warning("#{path}:1: warning: shebang line ending with \\r may cause problems\n", nil)
    end
    switches = shebang.partition(" -").last
    Primitive.parse_options("-#{switches}".split, options) unless switches.empty?
  end
  source
end

def Primitive.ruby_shebang?(line) = line.start_with?("#!") && (line.include?("ruby") || line.include?("shinku"))

def Primitive.skip_to_ruby(source, options)
  lines = source.lines
  start = lines.index { |line| Primitive.ruby_shebang?(line) }
  Primitive.raise(LoadError, "no Ruby script found in input") unless start
  Primitive.set_ivar(Kernel, :skipped_script_bytes, lines.first(start).sum(&:bytesize))
  options[:first_line] = start + 1
  lines.drop(start).join
end

def Primitive.read_script_file(path)
  descriptor = Primitive.open_file(path, File::RDONLY, 0)
  Primitive.raise(LoadError, "#{Primitive.errno_text(-descriptor)} -- #{path}") if descriptor < 0
  file = Primitive.io_attach(Primitive.allocate(IO), descriptor, File::RDONLY)
  Primitive.read_bytes(file, -1).force_encoding(Encoding::BINARY)
rescue SystemCallError => e
  Kernel.raise LoadError, "#{Primitive.errno_text(e.errno)} -- #{path}", cause: nil
ensure
  Primitive.io_close(file) if file
end

# What follows __END__ is left for the program to read.
def Primitive.read_script_from_input
  source = "".b
  while (line = Primitive.read_line($stdin, "\n", -1, false)&.b)
    source << line
    break if line.chomp == "__END__" && Primitive.prism_valid?(source)
  end
  $. = $stdin.lineno = 0
  source
end

def Primitive.define_data(path, offset)
  return if path == "-e"

  data = path == "-" ? $stdin : File.new(path)
  data.seek(offset + (Primitive.get_ivar(Kernel, :skipped_script_bytes) || 0)) unless path == "-"
  Object.const_set(:DATA, data)
end

def Primitive.take_script_switches(arguments)
  while (argument = arguments[0]) && argument.start_with?("-") && argument != "-"
    break if arguments.shift == "--"

    name, value = argument[1..].split("=", 2)
    Primitive.raise(NameError, "invalid name for global variable - -#{name}") if name.b.match?(/[^\w-]/)
    Primitive.assign_global(:"$#{name.tr("-", "_")}", value || true)
  end
end

def Primitive.set_up_line_loop(options)
  %i[a l p].each { |letter| Primitive.initialize_global(:"$-#{letter}", options.key?(letter)) }
  Primitive.initialize_global(:$\, $/) if options[:l]
  return unless options[:n] || options[:p]

  Kernel.module_eval do
    module_function

    def sub(*, &) = Primitive.edit_last_line { |line| line.sub(*, &) }
    def gsub(*, &) = Primitive.edit_last_line { |line| line.gsub(*, &) }
    def chomp(*) = Primitive.edit_last_line { |line| line.chomp(*) }
    def chop = Primitive.edit_last_line(&:chop)
  end
end

def Primitive.edit_last_line
  line = Primitive.last_line
  unless Primitive.kind_of?(line, String)
    Primitive.raise(TypeError, "$_ value need to be String (#{line.nil? ? "nil" : Primitive.class_of(line)} given)")
  end
  line = yield line
  Primitive.set_last_line(line)
  line
end
