# frozen_string_literal: true

# A child process at the other end of an IO.
class IO
  def self.popen(*arguments)
    options = Primitive.take_launch_options(arguments)
    environment = Primitive.hash_unless_text(arguments.first)
    arguments.shift if environment
    Primitive.check_argument_count(arguments, 1, 2)
    mode_keys = %i[mode flags binmode textmode encoding external_encoding internal_encoding invalid undef replace
                   fallback xml newline universal_newline crlf_newline cr_newline lf_newline]
    mode = Primitive.parse_mode(arguments[1], options.slice(*mode_keys))
    words = Primitive.try_convert(arguments[0], Array, :to_ary)&.dup
    options = options.except(*mode_keys).merge(Primitive.take_launch_options(words || []))
    command = [*[environment].compact, *(words || Primitive.to_str(arguments[0])), options]
    io = Primitive.open_process(self, words || command[-2] != "-" ? command : nil, mode, !words)
    return io unless defined?(yield)

    begin
      yield io
    ensure
      io ? Primitive.io_close_after_block(io) : Primitive.end_piped_child
    end
  end
end

# However its block has ended, the child must not go on with the parent's work.
def Primitive.end_piped_child
  Primitive.flush_streams
ensure
  Primitive.exit_at_once(0)
end

# With no command it forks, and returns nil in the child.
def Primitive.open_process(klass, command, mode, uses_shell = true)
  access = mode[:flags] & 3
  reader, child_output = Primitive.check_call(Primitive.open_pipe(true)) unless access == File::WRONLY
  child_input, writer = Primitive.check_call(Primitive.open_pipe(true)) unless access == File::RDONLY
  redirections = { 0 => child_input, 1 => child_output }.compact
  child = command ? Primitive.spawn_redirected(command, redirections, uses_shell) : Process._fork
  return Primitive.process_stream(klass, child, reader, writer, mode) if child != 0

  redirections.each { |target, source| Primitive.redirect_descriptor(source, target) }
  $stdout.sync = true
  nil
ensure
  unused = child && child != 0 ? [child_input, child_output] : [child_input, child_output, reader, writer]
  unused.compact.each { |descriptor| Primitive.posix_close(descriptor) }
end

def Primitive.spawn_redirected(command, redirections, uses_shell)
  options = redirections.merge(Primitive.take_launch_options(command))
  Primitive.with_plan(command << options, uses_shell) { |plan| Primitive.spawn_plan(plan) }
end

def Primitive.process_stream(klass, child, reader, writer, mode)
  halves = { File::RDONLY => reader, File::WRONLY => writer }.compact.map do |flags, descriptor|
    io = Primitive.io_set_up(Primitive.allocate(klass), descriptor, mode.merge(flags:), nil)
    Primitive.io_set(io, :sync, true)
    io
  end
  Primitive.io_apply_encodings(halves[1], { encodings: [nil, false] }) if halves[1] # Only the first converts.
  Primitive.io_set_write_half(halves[0], halves[1])
  Primitive.set_ivar(halves[0], :pid, child)
  Primitive.set_ivar(halves[0], :duplex, true)
  halves[0]
end
