# frozen_string_literal: true

# Threads' settings and variables, and what happens when one ends.
class Thread
  class << self
    def exit = Primitive.current_thread.kill
    def list = Primitive.threads_of(Primitive.other_ractor)
    def kill(thread) = Primitive.thread_kill(thread)
    def abort_on_exception = Primitive.get_ivar(Thread, :aborts) || false
    def report_on_exception = !Primitive.get_ivar(Thread, :is_quiet)

    def abort_on_exception=(aborts)
      Primitive.set_ivar(Thread, :aborts, aborts ? true : false)
    end

    def report_on_exception=(reports)
      Primitive.set_ivar(Thread, :is_quiet, !reports)
    end

    def handle_interrupt(timings, &)
      Primitive.raise(ArgumentError, "block is needed.") unless defined?(yield)
      mask = {}.compare_by_identity
      Primitive.to_hash(timings).each_pair do |klass, timing|
        Primitive.raise(ArgumentError, "unknown mask signature") unless %i[immediate on_blocking never].include?(timing)
        mask[klass] = timing
      end
      Primitive.with_interrupt_mask(mask, &)
    end

    def pending_interrupt?(klass = Primitive.undefined) = Primitive.pending_interrupt?(Primitive.current_thread, klass)
  end

  def pending_interrupt?(klass = Primitive.undefined) = Primitive.pending_interrupt?(self, klass)
  def abort_on_exception = @aborts || false
  def report_on_exception = !@is_quiet

  def abort_on_exception=(aborts)
    @aborts = aborts ? true : false
  end

  def report_on_exception=(reports)
    @is_quiet = !reports
  end

  def run
    wakeup
    Thread.pass
    self
  end

  def status
    case (state = Primitive.thread_state(self))
    when :dead then @error ? nil : false
    when :sleep_forever then +"sleep"
    else state.name.dup
    end
  end

  def stop? = !%i[run aborting].include?(Primitive.thread_state(self))
  def name = @name
  def priority = @priority || 0
  def group = @group || ThreadGroup::Default

  def name=(name)
    @name = Primitive.thread_name(name)
  end

  def priority=(priority)
    @priority = Primitive.c_int(priority).clamp(-3, 3)
  end

  def to_s
    place = @body&.source_location
    text = "#{Primitive.default_to_s(self).chop}#{"@#{@name}" if @name}#{" #{place[0]}:#{place[1]}" if place} " \
           "#{Primitive.thread_state(self)}>"
    text.ascii_only? ? text.b : text
  end

  def []=(name, value)
    name = Primitive.to_symbol(name)
    Primitive.check_locals_mutable(self)
    Primitive.store_unless_nil(Primitive.thread_locals(self), name, value)
  end

  def key?(name) = Primitive.thread_locals(self).key?(Primitive.existing_symbol(name))
  def keys = Primitive.thread_locals(self).keys

  def fetch(name, default = Primitive.undefined)
    if defined?(yield) && !Primitive.undefined?(default)
      Primitive.warn(:always, "block supersedes default value argument")
    end
    value = Primitive.thread_locals(self)[Primitive.existing_symbol(name)]
    return value unless Primitive.nil?(value)
    return yield name if defined?(yield)
    return default unless Primitive.undefined?(default)

    Kernel.raise KeyError.new("key not found: #{name.inspect}", receiver: self, key: name)
  end

  def thread_variable_get(name) = (@variables || {})[Primitive.existing_symbol(name)]
  def thread_variable?(name) = (@variables || {}).key?(Primitive.existing_symbol(name))
  def thread_variables = @variables ? @variables.keys : []

  def thread_variable_set(name, value)
    Primitive.check_locals_mutable(self)
    Primitive.store_unless_nil(Primitive.table_of(self, :variables), Primitive.to_symbol(name), value)
  end

  alias inspect to_s
  alias terminate kill
  alias exit kill
end

class ThreadGroup
  Default = Primitive.allocate(self)

  def list = Primitive.threads_of(Primitive.other_ractor).select { |thread| Primitive.same?(thread.group, self) }
  def enclosed? = @is_enclosed || false

  def enclose
    @is_enclosed = true
    self
  end

  def add(thread)
    { "to" => self, "from" => thread.group }.each do |direction, group|
      Primitive.raise(ThreadError, "can't move #{direction} the frozen thread group") if group.frozen?
      Primitive.raise(ThreadError, "can't move #{direction} the enclosed thread group") if group.enclosed?
    end
    Primitive.set_ivar(thread, :group, self)
    self
  end
end

# nil stands for the main Ractor.
def Primitive.threads_of(ractor)
  Primitive.living_threads.select { |thread| Primitive.same?(Primitive.get_ivar(thread, :ractor), ractor) }
end

def Primitive.thread_name(name)
  return if Primitive.nil?(name)

  encoding = (name = Primitive.to_str(name)).encoding
  Primitive.raise(ArgumentError, "ASCII incompatible encoding (#{encoding})") unless encoding.ascii_compatible?
  Primitive.c_string(name).dup.freeze
end

def Primitive.store_unless_nil(table, name, value)
  Primitive.nil?(value) ? table.delete(name) : table[name] = value
  value
end

def Primitive.thread_locals(thread) = Primitive.table_of(Primitive.thread_fiber(thread), :locals)

def Primitive.pending_interrupt?(thread, klass)
  pending = Primitive.thread_pending_interrupts(thread)
  return !pending.empty? if Primitive.undefined?(klass) || pending.empty?

  Primitive.raise(TypeError, "class or module required for rescue clause") unless Primitive.kind_of?(klass, Module)
  pending.any? { |error| Primitive.kind_of?(error, klass) }
end

def Primitive.inherit_thread_settings(thread)
  parent = Primitive.current_thread
  Primitive.raise(ThreadError, "can't start a new thread (frozen thread group)") if Primitive.frozen?(parent.group)
  new_ractor = Primitive.get_ivar(thread, :ractor)
  Primitive.set_ivar(thread, :ractor, new_ractor || Primitive.other_ractor)
  Primitive.set_ivar(thread, :group, new_ractor ? Primitive.allocate(ThreadGroup) : Primitive.get_ivar(parent, :group))
  Primitive.set_ivar(thread, :priority, Primitive.get_ivar(parent, :priority))
  Primitive.set_ivar(thread, :is_quiet, Primitive.get_ivar(Thread, :is_quiet))
end

def Primitive.run_thread(thread)
  Primitive.set_ivar(thread, :value, Primitive.run_thread_and_fibers(thread))
rescue Exception => e
  Primitive.thread_failed(thread, e) unless Primitive.same?(thread, Primitive.main_thread)
ensure
  # A fork has made it the main thread.
  Primitive.exit_now(Primitive.shut_down(e)) if Primitive.same?(thread, Primitive.main_thread)
  Primitive.wake_waiting_fibers(thread)
end

# A fork has made this fiber the root of the main thread.
def Primitive.end_root_fiber(error) = Primitive.exit_now(Primitive.shut_down(error))

def Primitive.run_thread_and_fibers(thread)
  Primitive.thread_run_body(thread)
ensure
  Primitive.close_scheduler
  Primitive.refuse_interrupts unless Primitive.same?(thread, Primitive.main_thread)
end

# What a thread raises when another has interrupted it with this exception.
def Primitive.arriving_exception(error)
  Primitive.set_ivar(error, :message, Primitive.deadlock_report(error)) if Primitive.get_ivar(error, :is_deadlock)
  return error if Primitive.core_method?(error, :exception)

  error = error.exception
  Primitive.kind_of?(error, Exception) ? error : Primitive.raise(TypeError, "exception object expected")
end

# The main thread has been woken to make it, and the others are still stuck.
def Primitive.deadlock_report(error)
  Primitive.set_ivar(error, :is_deadlock, false)
  threads = Primitive.living_threads
  entries = threads.map do |thread|
    lines = ["native:#{thread.native_thread_id}", *thread.backtrace].map { |line| "   #{line}\n" }
    "* #{thread.inspect.sub(/ run>\z/, " sleep_forever>")}\n#{lines.join}"
  end
  main = Primitive.default_to_s(Primitive.main_thread)[/0x\h+/]
  summary = "#{threads.size} threads, #{threads.size} sleeps current:#{main} main thread:#{main}"
  "#{error.message}\n#{summary}\n#{entries.join}"
end

def Primitive.check_locals_mutable(thread)
  Kernel.raise FrozenError.new("can't modify frozen thread locals", receiver: thread) if Primitive.frozen?(thread)
end

def Primitive.thread_failed(thread, error)
  Primitive.set_ivar(thread, :error, error)
  return Primitive.thread_interrupt(Primitive.local_main_thread, error) if Primitive.kind_of?(error, SystemExit)

  Primitive.report_thread_error(thread, error)
  aborts = thread.abort_on_exception || Thread.abort_on_exception || $DEBUG
  Primitive.thread_interrupt(Primitive.local_main_thread, error) if aborts
end

def Primitive.report_thread_error(thread, error)
  return unless thread.report_on_exception

  $stderr.write("#{thread.inspect} terminated with exception (report_on_exception is true):\n")
  Primitive.report_exception(error)
end

def Primitive.end_other_threads
  Primitive.mark_main_ended
  Primitive.end_threads { Primitive.living_threads }
end

# Of those that the block lists, all but this one. Their ensure clauses run, and may start more.
def Primitive.end_threads
  while (others = yield).size > 1
    others.delete(Primitive.current_thread)
    others.each { |thread| Primitive.thread_interrupt(thread, nil) }
    begin
      others.each { |thread| Primitive.thread_join(thread, 1) }
    rescue SignalException
      break
    rescue Exception
      next
    end
  end
end
