# frozen_string_literal: true

# Running other programs. Their arguments become a plan, an object whose hidden variables launch.cpp reads.
module Kernel
  module_function

  def spawn(*arguments) = Primitive.with_plan(arguments) { |plan| Primitive.spawn_plan(plan) }
  def exec(*arguments) = Primitive.exec(arguments)

  def system(*arguments)
    options = Primitive.take_launch_options(arguments)
    raises = options.delete(:exception)
    Primitive.boolean_argument(raises, :exception) if raises
    Primitive.set_last_status(nil)
    Primitive.with_plan(arguments << options) do |plan|
      status = Primitive.set_last_status(Primitive.wait_for_status(Primitive.spawn_plan(plan), 0))
      return status.to_i == 0 unless raises && status.to_i != 0

      Primitive.raise(RuntimeError,
                      "Command failed with#{Primitive.describe_ending(status)}: #{Primitive.get_ivar(plan, :name)}")
    rescue SystemCallError
      Kernel.raise if raises
    end
  end

  def `(command)
    Primitive.set_last_status(nil)
    mode = { flags: File::RDONLY, encodings: [nil, false] }
    Primitive.open_process(IO, [Primitive.to_str(command)], mode).then do |io|
      io.read
    ensure
      io.close
    end
  end
end

module Process
  def self.spawn(*arguments) = Primitive.with_plan(arguments) { |plan| Primitive.spawn_plan(plan) }
  def self.exec(*arguments) = Primitive.exec(arguments)
end

def Primitive.exec(arguments)
  Primitive.with_plan(arguments) do |plan|
    Primitive.tell_process_watcher(:exec)
    Primitive.exec_plan(plan)
  end
end

def Primitive.hash_unless_text(value)
  return if Primitive.kind_of?(value, String) || Primitive.kind_of?(value, Array)

  Primitive.try_convert(value, Hash, :to_hash)
end

def Primitive.take_launch_options(arguments)
  options = Primitive.hash_unless_text(arguments.last)
  arguments.pop if options
  options ? options.dup : {}
end

def Primitive.with_plan(arguments, uses_shell = true)
  match = Primitive.last_match # It is the caller's, and reading the command would replace it.
  options = Primitive.take_launch_options(arguments)
  changes = Primitive.hash_unless_text(arguments.first)
  arguments.shift if changes
  Primitive.raise(ArgumentError, "wrong number of arguments (given 0, expected 1+)") if arguments.empty?
  plan = Primitive.allocate(Object)
  %i[limits redirections opened].each { |name| Primitive.set_ivar(plan, name, []) }
  Primitive.plan_command(plan, arguments, uses_shell)
  options.each { |key, value| Primitive.plan_option(plan, key, value) }
  Primitive.follow_child_redirections(Primitive.get_ivar(plan, :redirections))
  search_path = Primitive.plan_environment(plan, changes || {})
  Primitive.set_ivar(plan, :program, Primitive.find_program(Primitive.get_ivar(plan, :program), search_path))
  Primitive.adapt_plan_to_pack(plan) if Primitive.packed?
  Primitive.set_last_match(match)
  yield plan
ensure
  Primitive.get_ivar(plan, :opened).each { |descriptor| Primitive.posix_close(descriptor) } if plan
end

def Primitive.plan_command(plan, arguments, uses_shell)
  pair = Primitive.try_convert(arguments[0], Array, :to_ary)
  Primitive.raise(ArgumentError, "wrong first argument") if pair && pair.size != 2
  name = program = Primitive.command_text(pair ? pair[0] : arguments[0])
  words = [pair ? Primitive.c_string(pair[1]) : name, *arguments.drop(1).map { |word| Primitive.c_string(word) }]
  if uses_shell && !pair && arguments.size == 1
    words = name.b.split(/[ \t]+/).reject(&:empty?)
    if Primitive.needs_shell?(name.b, words[0])
      program = "/bin/sh"
      words = ["sh", "-c", name]
    else
      name = program = (words[0] || +"").force_encoding(name.encoding)
    end
  end
  Primitive.set_ivar(plan, :name, name)
  Primitive.set_ivar(plan, :program, program)
  Primitive.set_ivar(plan, :arguments, words)
end

def Primitive.command_text(value)
  Primitive.path(Primitive.kind_of?(value, String) ? Primitive.c_string(value) : value)
end

def Primitive.needs_shell?(command, first_word)
  command.match?(/[*?{}\[\]<>()~&|\\$;'`"\n#]/) || first_word&.match?(%r{\A[^/]*=}) ||
    %w[! . : alias bg break case cd command continue do done elif else esac eval exec exit export fc fg fi for getopts
       hash if in jobs read readonly return set shift then times trap type ulimit umask unalias unset until wait
       while].include?(first_word)
end

# A name that is not found becomes one that no file has.
def Primitive.find_program(name, search_path)
  return name if name.include?("/")

  paths = search_path.b.split(":", -1).map { |folder| "#{folder.empty? ? "." : folder}/#{name.b}" }
  paths.find { |path| File.executable?(path) && File.file?(path) } || ""
end

# Returns where to look for programs.
def Primitive.plan_environment(plan, changes)
  variables = Primitive.get_ivar(plan, :clears_environment) ? {} : Primitive.environment_pairs.to_h
  changes.each do |name, value|
    name = Primitive.c_string(name)
    Primitive.raise(ArgumentError, "environment name contains a equal : #{name}") if name.include?("=")
    value.nil? ? variables.delete(name) : variables[name] = Primitive.c_string(value)
  end
  Primitive.set_ivar(plan, :environment, variables.map { |name, value| "#{name.b}=#{value.b}" })
  variables["PATH"] || Primitive.getenv("PATH") || "/usr/local/bin:/usr/ucb:/usr/bin:/bin:."
end

def Primitive.plan_option(plan, key, value)
  case key
  when :chdir then Primitive.set_ivar(plan, :folder, Primitive.path(value))
  when :umask then Primitive.set_ivar(plan, :umask, Primitive.c_unsigned(value))
  when :uid then Primitive.set_ivar(plan, :uid, Primitive.user_id(value))
  when :gid then Primitive.set_ivar(plan, :gid, Primitive.group_id(value))
  when :unsetenv_others
    Primitive.set_ivar(plan, :clears_environment, value && Primitive.boolean_argument(value, key))
  when :close_others then Primitive.set_ivar(plan, :closes_others, value && Primitive.boolean_argument(value, key))
  when :pgroup then Primitive.set_ivar(plan, :process_group, value && Primitive.process_group_option(value))
  when :in, :out, :err, Integer, IO, Array then Primitive.plan_redirection(plan, key, value)
  when Symbol then Primitive.get_ivar(plan, :limits) << Primitive.limit_option(key, value)
  else
    Primitive.raise(ArgumentError, "wrong exec option") unless IO.try_convert(key)
    Primitive.plan_redirection(plan, key, value)
  end
end

def Primitive.process_group_option(value)
  group = Primitive.same?(value, true) ? 0 : Primitive.c_int(value)
  group < 0 ? Primitive.raise(ArgumentError, "negative process group ID : #{group}") : group
end

def Primitive.limit_option(key, value)
  Primitive.raise(ArgumentError, "wrong exec option symbol: #{key}") unless key.start_with?("rlimit_")
  unless key.match?(/\A[a-z_]+\z/) && Process.const_defined?(key.upcase, false)
    Primitive.raise(ArgumentError, "wrong exec rlimit option: #{key}")
  end
  values = Primitive.try_convert(value, Array, :to_ary) || [value]
  Primitive.raise(ArgumentError, "wrong exec rlimit option") unless values.size.between?(1, 2)
  [Process.const_get(key.upcase), Primitive.to_int(values.first), Primitive.to_int(values.last)]
end

def Primitive.redirected_descriptor(value)
  descriptor = Primitive.fixnum?(value) ? Primitive.c_int(value) : %i[in out err].index(value)
  unless descriptor
    io = IO.try_convert(value) || Primitive.raise(ArgumentError, "wrong exec redirect")
    is_duplex = !Primitive.same?(Primitive.io_write_half(io), io)
    Primitive.raise(ArgumentError, "duplex IO doesn't correspond to a fd") if is_duplex
    descriptor = Primitive.io_descriptor(io)
  end
  descriptor < 0 ? Primitive.raise(ArgumentError, "negative file descriptor") : descriptor
end

def Primitive.plan_redirection(plan, key, value)
  targets = (Primitive.kind_of?(key, Array) ? key : [key]).map { |each| Primitive.redirected_descriptor(each) }
  source = Primitive.redirection_source(plan, targets, value)
  redirections = Primitive.get_ivar(plan, :redirections)
  targets.each do |target|
    Primitive.raise(ArgumentError, "fd #{target} specified twice") if redirections.assoc(target)
    redirections << [target, *source]
  end
end

# [:parent, :child or :close, a descriptor]
def Primitive.redirection_source(plan, targets, value)
  case value
  when :close then [:close, -1]
  when :in, :out, :err, Integer then [:parent, Primitive.redirected_descriptor(value)]
  when Symbol then Primitive.raise(ArgumentError, "wrong exec redirect symbol: #{value}")
  when String then Primitive.redirection_source(plan, targets, [value, (targets - [1, 2]).empty? ? "w" : "r"])
  when Array
    if value[0] == :child
      Primitive.raise(ArgumentError, "wrong exec redirect child fd") unless value.size == 2
      return [:child, Primitive.redirected_descriptor(value[1])]
    end
    mode = Primitive.parse_mode(value[1], {}, value[2] || 0o644)
    descriptor = Primitive.open_path(Primitive.path(value[0]), mode, nil)
    Primitive.get_ivar(plan, :opened) << descriptor
    [:parent, descriptor]
  else
    io = IO.try_convert(value) || Primitive.raise(ArgumentError, "wrong exec redirect action")
    [:parent, Primitive.redirected_descriptor(io)]
  end
end

# Leaves no redirection that depends on another one of its kind.
def Primitive.follow_child_redirections(redirections)
  redirections.each do |row|
    steps = 0
    while row[1] == :child && (source = redirections.assoc(row[2]))&.at(1) != :parent
      Primitive.raise(ArgumentError, "child fd #{row[2]} is not redirected") unless source&.at(1) == :child
      Primitive.raise(ArgumentError, "cyclic child fd redirection from #{row[0]}") if (steps += 1) > redirections.size
      row[2] = source[2]
    end
  end
end
