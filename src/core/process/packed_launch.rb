# frozen_string_literal: true

# Starting other programs from a packed one. The system knows nothing of /.packed, so the plan gets other names for what
# lies there: a path in the working folder, or that of a descriptor which the child inherits.

def Primitive.packed_ruby = "/.packed/bin/ruby"

def Primitive.adapt_plan_to_pack(plan)
  program = Primitive.get_ivar(plan, :program).b
  path = program.empty? ? program : File.absolute_path(program, Primitive.get_ivar(plan, :folder)&.b).b
  folder = Primitive.adapt_folder(plan)
  name, *words = Primitive.get_ivar(plan, :arguments).map(&:b)
  if Primitive.for_packed_ruby?(path)
    words.unshift(path) unless path == Primitive.packed_ruby
    program = Primitive.hand_over_ruby(plan, folder)
  else
    words[1] = Primitive.with_absolute_command(words[1], folder) if folder && words[1] && words[0] == "-c"
    words = Primitive.adapt_words(plan, words, folder)
    program = Primitive.hand_over_program(plan, path) || program
  end
  Primitive.set_ivar(plan, :program, program)
  Primitive.set_ivar(plan, :arguments, [name, *words].compact)
  environment = Primitive.get_ivar(plan, :environment)
  environment.select { |pair| pair.end_with?("=#{Primitive.packed_ruby}") }.each do |pair|
    pair.delete_suffix!(Primitive.packed_ruby) << Primitive.hand_over_ruby(plan, folder)
  end
end

# Returns the folder that the child starts in, if that is a packed one.
def Primitive.adapt_folder(plan)
  given = Primitive.get_ivar(plan, :folder)
  stand_in = Primitive.stand_in_folder(given || ".")
  Primitive.set_ivar(plan, :folder, stand_in || Primitive.writable_path(given) || given) if given
  return unless stand_in

  folder = File.absolute_path(given || ".").b
  # The child may write in these by a relative path, as in `> log/out`.
  %w[log storage tmp].each { |name| Primitive.stand_in_folder("#{folder}/#{name}") }
  folder
end

# A packed script may need the pack's files, whichever Ruby its first line names.
def Primitive.for_packed_ruby?(path)
  return true if path == Primitive.packed_ruby
  return false unless File.file?(path) && File.executable?(path) && File.readable?(path)

  line = (File.binread(path, 256) || "").partition("\n").first
  Primitive.ruby_shebang?(line) && (path.start_with?("/.packed/") || line.include?(Primitive.packed_ruby))
end

def Primitive.with_absolute_command(command, folder)
  command.sub(%r{\A[\w.-]+/[\w./-]+(?=\s|\z)}n) { |name| File.absolute_path(name, folder) }
end

# What follows the packed Ruby is for that, which knows the packed paths.
def Primitive.adapt_words(plan, words, folder)
  ruby_index = words.index(Primitive.packed_ruby) || words.size
  words.each_with_index.map do |word, index|
    next word if index > ruby_index || !word.include?("/.packed/")
    next Primitive.hand_over_ruby(plan, folder) if index == ruby_index
    next Primitive.adapt_shell_command(plan, word, folder) if index > 0 && words[index - 1].match?(/\A-[a-z]*c\z/n) &&
                                                              word.match?(/\s/n)

    before, root, rest = word.partition("/.packed/")
    path = Primitive.hand_over_file(plan, root + rest) if before.match?(%r{\A[^/\s]*\z}n)
    path ? before + path : word
  end
end

def Primitive.adapt_shell_command(plan, command, folder)
  pieces = command.split(%r{('/\.packed/[^']*'|"/\.packed/[^"]*"|/\.packed/(?:\\.|[^\s'"`;&|<>()\\])*)}n)
  pieces.each_with_index.map do |text, index|
    index.even? ? text : Primitive.adapt_shell_word(plan, text, pieces.first(index).join[/[^;&|(`\n]*\z/n], folder)
  end.join
end

# `before` is the command so far. The new name has nothing in it that the shell would split or expand.
def Primitive.adapt_shell_word(plan, text, before, folder)
  path = text.start_with?("/") ? text.gsub(/\\(.)/n, '\1') : text[1...-1]
  return Primitive.hand_over_ruby(plan, folder) if path == Primitive.packed_ruby

  is_command = before.match?(/\A\s*(?:(?:exec|\w+=\S*)\s+)*\z/n)
  return "#{Primitive.hand_over_ruby(plan, folder)} #{text}" if is_command && Primitive.for_packed_ruby?(path)
  return text if before.include?(Primitive.packed_ruby) && !before.match?(/[<>]\s*\z/n)

  copy = is_command ? Primitive.hand_over_copy_of_program(plan, path) : Primitive.hand_over_copy(plan, path)
  return copy || text if copy || !Primitive.writable_path(path)

  text.sub("/.packed/app", Primitive.inherit(plan, Primitive.inherited_working_folder))
end

# These return the child's name for it, or nil if it has none.
def Primitive.hand_over_file(plan, path) = Primitive.writable_path(path) || Primitive.hand_over_copy(plan, path)
def Primitive.hand_over_copy(plan, path) = Primitive.inherit(plan, Primitive.inherited_file(path))

def Primitive.hand_over_program(plan, path)
  Primitive.hand_over_copy_of_program(plan, path) || Primitive.writable_path(path)
end

def Primitive.hand_over_copy_of_program(plan, path)
  libraries = Primitive.needed_libraries(path).split("\0").map { |library| Primitive.hand_over_copy(plan, library) }
  unless libraries.empty?
    libraries.unshift(Primitive.planned_variable(plan, "LD_PRELOAD"))
    Primitive.plan_variable(plan, "LD_PRELOAD", libraries.compact.join(":"))
  end
  Primitive.hand_over_copy(plan, path)
end

# It ignores the machine's settings as this program does, but takes those that this program has chosen for it.
def Primitive.hand_over_ruby(plan, folder)
  Primitive.get_ivar(Process, :ignored_variables).each do |name, value|
    Primitive.plan_variable(plan, name, nil) if Primitive.planned_variable(plan, name) == value
  end
  Primitive.plan_variable(plan, "SHINKU_WORKING_FOLDER", Primitive.working_folder.b)
  Primitive.plan_variable(plan, "SHINKU_PACKED_FOLDER", folder)
  Primitive.inherit(plan, Primitive.inherited_ruby)
end

def Primitive.inherit(plan, descriptor_and_path)
  descriptor, path = descriptor_and_path
  redirections = Primitive.get_ivar(plan, :redirections)
  redirections << [descriptor, :parent, descriptor] if descriptor && !redirections.assoc(descriptor)
  path
end

def Primitive.planned_variable(plan, name)
  Primitive.get_ivar(plan, :environment).find { |pair| pair.start_with?("#{name}=") }&.delete_prefix("#{name}=")&.b
end

def Primitive.plan_variable(plan, name, value)
  environment = Primitive.get_ivar(plan, :environment)
  environment.reject! { |pair| pair.start_with?("#{name}=") }
  environment << "#{name}=#{value}" if value
end
