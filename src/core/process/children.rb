# frozen_string_literal: true

# Forking, waiting for children, and how they ended.
module Process
  class Status
    class << self
      undef_method :new

      def wait(id = -1, flags = nil) = Primitive.wait_for_status(id, flags)
    end

    def pid = @pid
    def to_i = @status
    def ==(other) = Primitive.same?(self, other) || @status == other

    def exited? = @status & 0x7f == 0
    def stopped? = @status & 0xff == 0x7f
    def signaled? = !exited? && @status & 0x7f != 0x7f
    def coredump? = signaled? && @status.anybits?(0x80)
    def exitstatus = exited? ? (@status >> 8) & 0xff : nil
    def stopsig = stopped? ? (@status >> 8) & 0xff : nil
    def termsig = signaled? ? @status & 0x7f : nil
    def success? = exited? ? exitstatus == 0 : nil

    def to_s = Primitive.binary_if_ascii("pid #{@pid}#{Primitive.describe_ending(self)}")
    def inspect = Primitive.binary_if_ascii("#<#{Primitive.class_of(self)}: #{@pid ? self : "uninitialized"}>")
  end

  class Waiter < Thread
    singleton_class.undef_method :new

    def pid = self[:pid]
  end

  class << self
    def _fork
      Primitive.raise(Ractor::IsolationError, "can not fork from non-main Ractors") if Primitive.other_ractor
      child = Primitive.check_call(Primitive.fork_process, "fork(2)")
      Primitive.tell_process_watcher(:fork) if child == 0
      child
    end

    def fork(&) = Primitive.fork(&)
    def last_status = $?
  end

  module_function

  def wait(id = -1, flags = nil) = Primitive.reap(id, flags)&.pid
  def wait2(id = -1, flags = nil) = Primitive.reap(id, flags)&.then { |status| [status.pid, status] }
  alias waitpid wait
  alias waitpid2 wait2
  singleton_class.alias_method :waitpid, :wait
  singleton_class.alias_method :waitpid2, :wait2

  def waitall
    results = []
    Primitive.set_last_status(nil)
    while (status = Primitive.wait_for_status(-1, 0)).pid > 0
      results << [status.pid, Primitive.set_last_status(status)]
    end
    results
  end

  def detach(id)
    id = Primitive.c_int(id)
    waiter = Waiter.start do
      status = Primitive.wait_for_status(id, 0)
      status.pid > 0 ? status : Primitive.new_status(id, 0)
    end
    waiter[:pid] = id
    waiter
  end

  def daemon(keeps_folder = nil, keeps_streams = nil)
    Primitive.boolean_argument(keeps_folder, :nochdir) unless keeps_folder.nil?
    Primitive.boolean_argument(keeps_streams, :noclose) unless keeps_streams.nil?
    Primitive.exit_at_once(0, is_watched: false) if Primitive.check_call(Primitive.fork_process, "daemon") > 0
    Primitive.tell_process_watcher(:daemon)
    Primitive.posix_setsid
    Primitive.posix_chdir("/") unless keeps_folder
    unless keeps_streams
      File.open(File::NULL, "r+") { |null| 3.times { |target| Primitive.redirect_descriptor(null.fileno, target) } }
    end
    0
  end
end

module Kernel
  module_function

  def fork(&) = Primitive.fork(&)
end

# The profiler follows forks. Its failure must not become the program's.
def Primitive.tell_process_watcher(event)
  Primitive.get_ivar(Kernel, :process_watcher)&.call(event)
rescue Exception => e
  Primitive.report_exception(e)
end

def Primitive.exit_at_once(status, is_watched: true)
  Primitive.tell_process_watcher(:exit) if is_watched
  Primitive.finish_training
ensure
  Primitive.exit_now(status)
end

def Primitive.fork
  child = Primitive.c_int(Process._fork)
  return child if child != 0
  return unless defined?(yield)

  begin
    yield
    has_ended = true
  rescue Exception => e
    nil
  ensure
    Primitive.exit_now(Primitive.shut_down(e || (LocalJumpError.new("unexpected break") unless has_ended)))
  end
end

def Primitive.new_status(id, bits)
  status = Primitive.allocate(Process::Status)
  Primitive.set_ivar(status, :pid, id)
  Primitive.set_ivar(status, :status, bits)
  status
end

def Primitive.set_last_status(status)
  Primitive.set_ivar(Primitive.current_thread, :last_status, status)
  status
end

def Primitive.record_status(id, bits) = Primitive.set_last_status(Primitive.new_status(id, bits))

# nil if no child is ready yet. If the call fails, the pid is -1.
def Primitive.wait_for_status(id, flags)
  id = Primitive.c_int(id)
  flags = Primitive.c_int(flags || 0)
  scheduler = Primitive.scheduler_for(:process_wait) if flags.nobits?(Process::WNOHANG)
  return scheduler.process_wait(id, flags)&.then { Primitive.check_type(_1, Process::Status) } if scheduler

  result = Primitive.wait_for_child(id, flags)
  return Primitive.new_status(*result) unless Primitive.fixnum?(result)

  Primitive.new_status(-1, 0).tap { |status| Primitive.set_ivar(status, :result, result) } if result < 0
end

def Primitive.reap(id, flags)
  status = Primitive.wait_for_status(id, flags)
  Primitive.check_call(Primitive.get_ivar(status, :result))
  Primitive.set_last_status(status)
end

def Primitive.describe_ending(status)
  return " exit #{status.exitstatus}" if status.exited?

  signal = status.stopsig || status.termsig
  name = signal && Signal.signame(signal)
  cause = name ? "SIG#{name} (signal #{signal})" : "signal #{signal}"
  "#{" stopped" if status.stopped?} #{cause}#{" (core dumped)" if status.coredump?}"
end
