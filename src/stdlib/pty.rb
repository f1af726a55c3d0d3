# frozen_string_literal: true

# Pseudo-terminals, and programs that run on them.
module PTY
  class ChildExited < RuntimeError
    def status = @status
  end

  def self.open(&)
    pair = Primitive.terminal_pair
    pair[1].chmod(0o600)
    Primitive.lend_pair(pair, &)
  end

  def self.check(id, raises = false)
    status = Primitive.wait_for_status(id, Process::WNOHANG | Process::WUNTRACED)
    return if status.nil? || status.pid < 0
    return status unless raises

    error = ChildExited.new("pty - #{status.signaled? ? "signaled" : status.stopped? ? "stopped" : "exited"}: #{id}")
    Primitive.set_ivar(error, :status, status)
    Kernel.raise error
  end

  module_function

  def spawn(*arguments)
    result = Primitive.spawn_on_terminal(arguments.empty? ? [Primitive.getenv("SHELL") || "/bin/sh"] : arguments)
    return result unless defined?(yield)

    child = result[2]
    begin
      yield result
    ensure
      Process.detach(child) unless Primitive.wait_for_status(child, Process::WNOHANG)
    end
    nil
  end

  alias getpty spawn
  singleton_class.alias_method :getpty, :spawn
end

def Primitive.terminal_pair
  terminal = Primitive.open_terminal
  Primitive.raise(RuntimeError, "can't get Master/Slave device") if Primitive.fixnum?(terminal)
  descriptor, path = terminal
  master = IO.for_fd(descriptor, File::RDWR, path: "masterpty:#{path}")
  [master, File.new(path, File::RDWR | File::NOCTTY)].each { |io| io.sync = true }
end

# [what the program writes, what it reads, its id]
def Primitive.spawn_on_terminal(arguments)
  master, slave = Primitive.terminal_pair
  options = Primitive.take_launch_options(arguments)
  child = Primitive.with_plan(arguments << options) do |plan|
    Primitive.set_ivar(plan, :takes_terminal, true)
    redirections = Primitive.get_ivar(plan, :redirections)
    3.times { |target| redirections << [target, :parent, slave.fileno] unless redirections.assoc(target) }
    Primitive.spawn_plan(plan)
  end
  reader, writer = [File::RDONLY, File::WRONLY].map do |flags|
    File.for_fd(Primitive.check_call(Primitive.duplicate_descriptor(master.fileno, 3)), flags, path: slave.path)
  end
  writer.sync = true
  [reader, writer, child]
ensure
  master&.close
  slave&.close
end
