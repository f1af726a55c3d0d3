# frozen_string_literal: true

# Reading the command line. Switches with an immediate effect take it; the rest go into a Hash for main.rb.

def Primitive.usage = <<~TEXT
  Usage: shinku [options] [--] [file] [arguments]
  With no file, at a terminal, it starts irb.

    -e CODE                  Run this code in place of a file
    -c                       Only check the syntax
    -I FOLDER, -r LIBRARY    Add to $LOAD_PATH; require first
    -G                       Set up the Gemfile first
    -w, -W[0-2], -W:CATEGORY Set the warnings
    -d                       Set $DEBUG
    -n, -p                   Run for each line; -p prints $_
    -l                       Chomp lines and end prints
    -a, -F PATTERN           Split each line into $F
    -0[OCTAL], -i[SUFFIX]    Set $/; edit ARGV's files in place
    -s                       Turn switches into globals
    -S                       Look for the file in PATH
    -x[FOLDER], -C FOLDER    Skip to #!ruby; change folder
    -E EXT[:INT], -U         Set the default encodings
    -v                       Print the version, and -w
    -h, --help               Print this; print the long options too
TEXT

def Primitive.long_usage = <<~TEXT
  #{Primitive.usage}
    --enable=FEATURE, --disable=FEATURE
                             gems, cache, rubyopt, frozen-string-literal, or all
    --backtrace-limit=N      Print at most this many lines of a backtrace
    --debug-frozen-string-literal
                             Say where a literal that cannot change was made
    --debugger[=SOCKET]      Debug at the console, or wait for an editor on a
                             Unix socket
    --profile[=FILE]         Show where processor time goes; FILE.html is a
                             flame graph, FILE.json for speedscope
    --profile-wall[=FILE]    The same for wall time, with waiting
    --profile-allocations[=FILE], --profile-instructions
                             Count objects made, or bytecode run
    --compile FILE [-o OUT]  Write the file's bytecode, which runs without the
                             source
    --pack FILE [-o OUT]     Write one executable with the VM, the file's folder
                             and its gems
    --pack-include=GLOB, --pack-exclude=GLOB, --pack-list
                             Choose that folder's files, or only show them
    --pack-writable=FOLDER   Send what is written there to the working folder
    --train=FILE             Run, and add what the JIT learned to the file
    --native=FILE            Use that file's machine code, or store it in the
                             output of --compile or --pack
    --gvl                    Run one thread at a time, as CRuby does
    --thread-stats           Say how much threads waited for each other, and why
    --no-jit                 Compile nothing while running
    --jit-stats, --jit-perf  Say what was compiled and why it was left; write a
                             map for perf
    --dump=WHAT              Print ast, bytecode, ir, ir-passes or asm;
                             --dump-only=Class#method narrows it
    --jit-stress, --gc-stress[=N], --gc-verify, --thread-stress
                             Test Shinku itself
TEXT

def Primitive.reject_option(message) = Primitive.raise(RuntimeError, message)

# Removes the switches from the front of the arguments.
def Primitive.parse_options(arguments, options)
  while (argument = arguments[0]) && argument.start_with?("-") && argument != "-"
    break if options[:builder] && argument == "-o"

    arguments.shift
    break if argument == "--"

    if argument.start_with?("--")
      Primitive.parse_long_option(argument, arguments, options)
    else
      rest = argument.b[1..]
      rest = Primitive.parse_short_option(rest[0], rest[1..], arguments, options) until rest.nil? || rest.empty?
    end
  end
end

# Returns what is left of a group such as -wne, or nil.
def Primitive.parse_short_option(letter, rest, arguments, options)
  if options[:in_rubyopt] && !"dEIKrTUvwW".include?(letter)
    Primitive.reject_option("invalid switch in RUBYOPT: -#{letter}")
  end
  case letter
  when "a", "c", "l", "n", "p", "s", "S" then options[letter.to_sym] = true
  when "G" then options[:libraries].unshift("bundler/setup")
  when "d" then options[:locates_literals] = $DEBUG = $VERBOSE = true
  when "h" then options[:print] = Primitive.usage
  when "U" then Primitive.choose_encoding(options, :internal, "UTF-8")
  when "v" then options[:shows_version] = Primitive.set_warning_level(options, 2)
  when "w" then Primitive.set_warning_level(options, 2)
  when "W" then return Primitive.parse_warning_option(rest, options)
  when "0" then return Primitive.parse_separator_option(rest)
  when "\r" then Primitive.reject_letter(letter) unless rest.empty?
  when "K" then return Primitive.parse_kanji_option(rest, options)
  else return Primitive.parse_valued_option(letter, rest.force_encoding(Encoding.find("locale")), arguments, options)
  end
  rest
end

def Primitive.parse_valued_option(letter, value, arguments, options)
  if value.empty? && "eIrCXE".include?(letter)
    value = arguments.shift
    return if letter == "r" && !value

    complaint = { "e" => "no code specified for -e", "C" => "Can't chdir", "X" => "Can't chdir" }[letter]
    Primitive.reject_option(complaint || "missing argument for -#{letter}") unless value
  end
  case letter
  when "e" then (options[:source] ||= "".b) << value.b << "\n"
  when "I"
    value.split(":").each { |path| options[:load_path] << (path.start_with?("./") ? path : File.expand_path(path)) }
  when "r" then options[:libraries] << value
  when "C", "X" then Primitive.change_folder_or_fail(value)
  when "E" then Primitive.parse_encoding_option("-E", value, options)
  when "F" then Primitive.quietly { $; = Regexp.new(value) }
  when "i" then ARGF.inplace_mode = value
  when "x"
    options[:x] = true
    Primitive.change_folder_or_fail(value) unless value.empty?
  else Primitive.reject_letter(letter, value)
  end
  nil
end

# The letter is one byte, which may be the first of a character.
def Primitive.reject_letter(letter, rest = "")
  character = (letter + rest.b).force_encoding(Encoding.find("locale"))[0]
  character = letter.dump[1...-1].then {
    letter.ascii_only? ? it : it.downcase
  } unless character.valid_encoding? && character.match?(/[[:print:]]/)
  Primitive.reject_option("invalid option -#{character}  (-h will show valid options)")
end

def Primitive.change_folder_or_fail(path)
  Primitive.reject_option("Can't chdir to #{path}") if Primitive.posix_chdir(path) < 0
end

def Primitive.quietly
  verbose = $VERBOSE
  $VERBOSE = nil
  yield
ensure
  $VERBOSE = verbose
end

# The command line is read first and wins over RUBYOPT.
def Primitive.set_warning_level(options, level)
  return true if options[:in_rubyopt] && options[:has_warning_level]

  options[:has_warning_level] = true unless options[:in_rubyopt]
  $VERBOSE = level == 0 ? nil : level > 1
  Warning[:deprecated] = level > 1 unless options[:categories].key?(:deprecated)
  true
end

def Primitive.parse_warning_option(rest, options)
  unless rest.start_with?(":")
    has_level = !rest.empty? && "01234567".include?(rest[0])
    Primitive.set_warning_level(options, has_level ? rest[0].to_i : 2)
    return has_level ? rest[1..] : rest
  end
  name = rest[1..].delete_prefix("no-").to_sym
  if !Warning.categories.include?(name)
    Primitive.warn(:always, "unknown warning category: '#{name}'")
  elsif !(options[:in_rubyopt] && options[:categories][name] == :command_line)
    options[:categories][name] = options[:in_rubyopt] ? :rubyopt : :command_line
    Warning[name] = !rest.start_with?(":no-")
  end
  nil
end

def Primitive.parse_separator_option(rest)
  digits = rest[/\A[0-7]{0,3}/]
  code = digits.to_i(8)
  Primitive.quietly { $/ = code > 255 ? nil : code == 0 && !digits.empty? ? "" : code.chr }
  rest[digits.size..]
end

def Primitive.parse_kanji_option(rest, options)
  name = { "e" => "EUC-JP", "s" => "Windows-31J", "u" => "UTF-8", "n" => "BINARY", "a" => "BINARY" }[rest[0]&.downcase]
  options[:external] ||= options[:source_encoding] = name if name
  options[:K] = true if name
  rest[1..]
end

def Primitive.choose_encoding(options, role, name)
  return if name.nil? || name.empty?

  Primitive.reject_option("unknown encoding name - #{name}") unless (Encoding.find(name) rescue nil)

  if options[role] && !options[role].casecmp?(name)
    return if options[:in_rubyopt] && options[:"#{role}_from_command_line"]

    Primitive.reject_option("default_#{role} already set to #{options[role]}")
  end
  options[role] = name
  options[:"#{role}_from_command_line"] = true unless options[:in_rubyopt]
end

def Primitive.parse_encoding_option(switch, value, options)
  external, internal, extra = value.split(":", 3)
  Primitive.reject_option("extra argument for #{switch}: #{extra}") if extra
  Primitive.choose_encoding(options, :external, external)
  Primitive.choose_encoding(options, :internal, internal)
end

def Primitive.parse_long_option(argument, arguments, options)
  name, equals, value = argument[2..].partition("=")
  is_command = %w[version copyright help dump yydebug compile].include?(name) || name.start_with?("pack")
  if options[:in_rubyopt] && is_command
    Primitive.reject_option("invalid switch in RUBYOPT: #{argument}")
  end
  if name.start_with?("enable-", "disable-")
    name, _, value = name.partition("-")
  elsif equals.empty? &&
        %w[enable disable encoding external-encoding internal-encoding backtrace-limit dump dump-only
           train native].include?(name)
    value = arguments.shift || Primitive.reject_option("missing argument for --#{name}")
  end
  case name
  when "enable", "disable" then value.split(",").each { |feature| Primitive.set_feature(options, feature, name) }
  when "version" then options[:print] = "#{RUBY_DESCRIPTION}\n"
  when "copyright" then options[:print] = "#{RUBY_COPYRIGHT}\n"
  when "help" then options[:print] = Primitive.long_usage
  when "verbose" then options[:needs_no_script] = Primitive.set_warning_level(options, 2)
  when "debug"
    $DEBUG = $VERBOSE = true if value.empty?
    options[:locates_literals] = true if value.empty? || value.tr("_", "-") == "frozen-string-literal"
  when "debug-frozen-string-literal" then options[:locates_literals] = true
  when "parser" then Primitive.reject_option("unknown parser #{value}") unless %w[prism parse.y].include?(value)
  when "encoding" then Primitive.parse_encoding_option("--encoding", value, options)
  when "external-encoding" then Primitive.choose_encoding(options, :external, value)
  when "internal-encoding" then Primitive.choose_encoding(options, :internal, value)
  when "backtrace-limit" then Primitive.choose_backtrace_limit(options, value)
  when "no-jit" then options[:features]["jit"] = false
  when "jit", "yjit", "zjit" then options[:features]["jit"] = true
  when "jit-stress", "jit-stats", "jit-perf", "gc-verify", "gvl", "thread-stats", "thread-stress"
    options[name] = true
  when "gc-stress" then options[name] = equals.empty? ? 1 : Primitive.number_option(name, value, 1)
  when "profile", "profile-wall", "profile-allocations", "profile-instructions", "debugger"
    (options[:watchers] ||= {})[name] = value.empty? ? nil : value
    options[:features]["jit"] = false if name == "profile-instructions"
  when "compile", "pack" then options[:builder] = name
  when "pack-include", "pack-exclude", "pack-writable", "pack-list"
    (options[:builder_arguments] ||= []) << argument
    options[:builder] ||= "pack"
  when "train", "native"
    options[name] = value.empty? ? Primitive.reject_option("missing argument for --#{name}") : value
  when "dump-only" then options[name] = value
  when "dump" then value.split(",").each { |what| Primitive.choose_dump(options, what) }
  else
    # Settings of CRuby's own machinery are common in RUBYOPT and scripts, and change nothing that a program computes.
    return if name.start_with?("yjit-", "zjit-") || name == "crash-report"

    Primitive.reject_option("invalid option #{argument}  (-h will show valid options)")
  end
end

def Primitive.number_option(name, value, least)
  number = Integer(value, 10, exception: false)
  number && number >= least && number < 2**31 ? number : Primitive.reject_option("wrong number for --#{name}: #{value}")
end

def Primitive.choose_backtrace_limit(options, value)
  Primitive.reject_option("missing argument for --backtrace-limit") if value.empty?
  limit = Integer(value, 10, exception: false)
  Primitive.reject_option("wrong limit for backtrace length") unless limit&.between?(-1, (2**63) - 1)
  options[options[:in_rubyopt] ? :default_backtrace_limit : :backtrace_limit] = limit
end

def Primitive.choose_dump(options, what)
  what = what.partition("+").first # What follows tunes CRuby's own forms.
  return options[:c] = true if what == "syntax"

  what = { "parsetree" => "ast", "parse" => "ast", "insns" => "bytecode" }.fetch(what, what)
  unless %w[ast bytecode ir ir-passes asm].include?(what)
    Primitive.reject_option("can't dump #{what}: choose ast, bytecode, ir, ir-passes or asm")
  end
  options["dump-#{what}"] = true
end

def Primitive.set_feature(options, feature, verb)
  known = %w[cache gems did-you-mean error-highlight syntax-suggest rubyopt frozen-string-literal jit yjit zjit]
  feature = feature.tr("_", "-").downcase
  chosen = feature == "all" ? known : known.select { |name| name.start_with?(feature) }
  Primitive.warn(:always, "unknown argument for --#{verb}: '#{feature}'") if chosen.empty?
  chosen.each do |name|
    options[:features][name] = verb == "enable" unless options[:in_rubyopt] && options[:features].key?(name)
  end
end
