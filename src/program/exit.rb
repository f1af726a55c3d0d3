# frozen_string_literal: true

# Ending the program.
module Kernel
  module_function

  def exit(status = true) = Primitive.exit(status)
  def exit!(status = false) = Primitive.exit_at_once(Primitive.exit_status(status))
  def abort(message = Primitive.undefined) = Primitive.abort(message)

  def at_exit(&handler)
    Primitive.raise(ArgumentError, "called without a block") unless handler
    (Primitive.get_ivar(Kernel, :exit_handlers) || Primitive.set_ivar(Kernel, :exit_handlers, [])) << handler
    handler
  end
end

module Process
  def self.exit(status = true) = Primitive.exit(status)
  def self.exit!(status = false) = Primitive.exit_at_once(Primitive.exit_status(status))
  def self.abort(message = Primitive.undefined) = Primitive.abort(message)
end

def Primitive.exit_status(status)
  Primitive.same?(status, true) ? 0 : Primitive.same?(status, false) ? 1 : Primitive.c_int(status)
end

def Primitive.exit(status) = Kernel.raise(SystemExit.new(Primitive.exit_status(status), "exit"))

def Primitive.abort(message)
  if Primitive.undefined?(message)
    Primitive.report_exception($!) if $!
    Primitive.exit(1)
  end
  message = Primitive.to_str(message)
  $stderr.puts(message)
  Kernel.raise SystemExit.new(1, message)
end

def Primitive.report_exception(error, earlier_error = nil)
  if Primitive.kind_of?($stderr, IO) && Primitive.io_closed?($stderr)
    return Primitive.write_descriptor(2, Primitive.full_message(error, false, false, {}, earlier_error), nil)
  end

  $stderr.write(Primitive.full_message(error, Exception.to_tty?, false, {}, earlier_error))
rescue Exception
  nil # There is nowhere left to complain.
end

# The signal that the process must die of after this error, or nil.
def Primitive.fatal_signal(error) = error && Primitive.get_ivar(error, :signo)

def Primitive.report_last_exception(error, earlier_error = nil)
  return if error.nil? || Primitive.kind_of?(error, SystemExit)
  is_quiet = Primitive.same?(Primitive.class_of(error), SignalException) || Primitive.kind_of?(error, SystemCallError)
  return if is_quiet && Primitive.fatal_signal(error)

  Primitive.report_exception(error, earlier_error)
end

# Runs each handler with $! as the one before left it, and returns the last error.
def Primitive.run_exit_handlers(error)
  while (handler = Primitive.take_exit_trap || Primitive.get_ivar(Kernel, :exit_handlers)&.pop)
    begin
      Primitive.set_current_error(error)
      handler.call
    rescue Exception => e
      Primitive.report_last_exception(e, error)
      error = e
    end
  end
  error
end

def Primitive.close_last_scheduler
  Primitive.close_scheduler
rescue Exception => e
  Primitive.report_last_exception(e)
end

def Primitive.end_watchers(error)
  Primitive.tell_process_watcher(:exit)
  Primitive.get_ivar(Kernel, :watcher_endings)&.reverse_each do |ending|
    ending.call
  rescue Exception => e
    Primitive.report_last_exception(e)
    error ||= e
  end
  error
end

# Returns the exit status, unless a signal is to end the process.
def Primitive.shut_down(error)
  Primitive.close_last_scheduler
  last_error = Primitive.run_exit_handlers(error)
  Primitive.close_last_scheduler
  Primitive.end_other_threads
  last_error = Primitive.end_watchers(last_error) # First, or they would watch the libraries that explain the error.
  Primitive.report_last_exception(error)
  Primitive.finish_training
  Primitive.run_all_finalizers
  Primitive.flush_streams
  Primitive.free_all_extension_data
  Primitive.finish_streams
  Primitive.finish_jit
  Primitive.report_thread_statistics
  signal = Primitive.fatal_signal(last_error)
  Primitive.die_of_signal(signal) if signal
  last_error.nil? ? 0 : Primitive.kind_of?(last_error, SystemExit) ? Primitive.get_ivar(last_error, :status) || 0 : 1
rescue Exception
  1
end
