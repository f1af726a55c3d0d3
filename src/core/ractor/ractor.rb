# frozen_string_literal: true

# Ractors: groups of threads that have only shareable objects in common. docs/ractors.md has the model.
class Ractor
  class UnsafeError < Error; end
  class MovedError < Error; end

  class RemoteError < Error
    def ractor = Primitive.get_ivar(self, :@ractor)
  end

  class Port
    def send(message, move: false) = Primitive.port_send(self, Primitive.transfer_to_ractor(message, move))
    alias << send

    def initialize_copy(_port) = Primitive.raise(TypeError, "can't copy a Ractor::Port")
  end

  class MovedObject
    def method_missing(*) = Primitive.raise(::Ractor::MovedError, "can not send any methods to a moved object")
    alias ! method_missing
    alias == method_missing
    alias != method_missing
    alias __id__ method_missing
    alias equal? method_missing
    alias __send__ method_missing
    alias instance_eval method_missing
    alias instance_exec method_missing
  end

  class << self
    def new(*arguments, name: nil, &body)
      Primitive.raise(ArgumentError, "must be called with a block") unless body
      Primitive.start_ractor(self, arguments, Primitive.thread_name(name), body)
    end

    def current = Primitive.running_ractor
    def main = Primitive.main_ractor
    def main? = !Primitive.other_ractor
    def count = 1 + Primitive.other_ractors.size
    def receive = Primitive.get_ivar(Primitive.running_ractor, :default_port).receive
    alias recv receive

    def select(*sources)
      Primitive.raise(ArgumentError, "specify at least one Ractor::Port or Ractor") if sources.empty?
      Primitive.select_sources(sources)
    end

    def shareable?(object) = Primitive.shareable?(object)

    def make_shareable(object, copy: false)
      copy ? Primitive.make_shareable_copy(object) : Primitive.make_shareable(object)
    end

    def shareable_proc(self: nil, &) = Primitive.shareable_proc(Primitive.keyword(self:), &)
    def shareable_lambda(self: nil, &) = Primitive.shareable_lambda(Primitive.keyword(self:), &)
    def [](name) = Primitive.ractor_locals[Primitive.existing_symbol(name)]

    def []=(name, value)
      Primitive.ractor_locals[Primitive.to_symbol(name)] = value
    end

    def store_if_absent(name)
      name = Primitive.to_symbol(name)
      locals = Primitive.ractor_locals
      return locals[name] if locals.key?(name)

      Primitive.ractor_locals_lock.synchronize { locals.fetch(name) { locals[name] = yield nil } }
    end

    def _require(feature) = Primitive.as_main_ractor { Primitive.main_object.__send__(:require, feature) }
  end

  def name = @name
  def default_port = @default_port

  def send(...)
    @default_port.send(...)
    self
  end
  alias << send

  def close = @default_port.close

  def join
    port = Port.new
    monitor(port)
    port.receive == :aborted ? Primitive.raise_remote_error(self) : self
  ensure
    unmonitor(port) if port
  end

  def value
    join
    Primitive.ractor_take_result(self)
  end

  def [](name)
    Primitive.check_own_storage(self, "get")
    Ractor[name]
  end

  def []=(name, value)
    Primitive.check_own_storage(self, "set")
    Ractor[name] = value
  end

  def inspect
    "#<Ractor:##{[@id, @name, @place, Primitive.ractor_ended?(self) ? "terminated" : "running"].compact.join(" ")}>"
  end
  alias to_s inspect

  private

  def receive = @default_port.receive
  alias recv receive
end

def Primitive.start_ractor(klass, arguments, name, body)
  Primitive.prepare_for_ractors if Primitive.begin_isolation
  ractor = Primitive.new_ractor(klass)
  body = Primitive.isolated_proc(ractor, &body)
  arguments = arguments.map { |argument| Primitive.transfer_to_ractor(argument, false) }
  origin = Kernel.caller_locations(0, 1)&.first
  Primitive.set_ivar(ractor, :place, origin && "#{origin.path}:#{origin.lineno}")
  Primitive.set_ivar(ractor, :name, name)
  Primitive.flush_standard_output
  Primitive.ractor_thread(ractor).__send__(:initialize) { Primitive.run_ractor(ractor, body, arguments) }
  ractor
end

# A library that replaces `require`, as RubyGems does, needs the main Ractor's rights too.
def Primitive.prepare_for_ractors
  Kernel.prepend(Module.new do
    set_temporary_name("<RactorRequire>")
    def require(feature) = Primitive.as_main_ractor { super(feature) }
    private :require
  end)
  Primitive.warn(:experimental, "Ractor API is experimental and may change in future versions of Ruby.")
end

def Primitive.as_main_ractor
  return yield unless (ractor = Primitive.other_ractor)

  begin
    Primitive.set_ivar(Primitive.current_thread, :ractor, nil)
    yield
  ensure
    Primitive.set_ivar(Primitive.current_thread, :ractor, ractor)
  end
end

# Each Ractor has a buffer of its own.
def Primitive.flush_standard_output
  $stdout.flush if Primitive.kind_of?($stdout, IO)
rescue IOError, SystemCallError
  nil
end

def Primitive.run_ractor(ractor, body, arguments)
  outcome = :exited
  Primitive.set_ivar(ractor, :result, body.call(*arguments))
  nil
rescue Exception => e
  outcome = :aborted
  Primitive.set_ivar(ractor, :result, e)
  Primitive.report_thread_error(Primitive.current_thread, e) unless Primitive.kind_of?(e, SystemExit)
ensure
  Thread.handle_interrupt(Object => :never) do
    Primitive.end_threads { Primitive.threads_of(ractor) }
    Primitive.flush_standard_output
    Primitive.ractor_announce_end(ractor, outcome)
  end
end

def Primitive.raise_remote_error(ractor)
  cause = Primitive.ractor_take_result(ractor)
  error = Ractor::RemoteError.new("thrown by remote Ractor.")
  Primitive.set_ivar(error, :@ractor, ractor)
  Kernel.raise(error, cause:)
end

def Primitive.other_ractors
  ractors = Primitive.living_threads.filter_map { |thread| Primitive.get_ivar(thread, :ractor) }
  ractors.uniq.reject { |ractor| Primitive.ractor_ended?(ractor) }
end

# A Ractor stands for its end, which a port of its own is told of.
def Primitive.select_sources(sources)
  monitored = {}.compare_by_identity
  ports = sources.map do |source|
    next source if Primitive.kind_of?(source, Ractor::Port)

    Primitive.raise(ArgumentError, "should be Ractor::Port or Ractor") unless Primitive.kind_of?(source, Ractor)
    Ractor::Port.new.tap { |port| (monitored[port] = source).monitor(port) }
  end
  port, message = Primitive.ractor_select(Primitive.running_ractor, ports)
  (ractor = monitored[port]) ? [ractor, ractor.value] : [port, message]
ensure
  monitored.each { |port, ractor| ractor.unmonitor(port) }
end

def Primitive.ractor_locals = Primitive.table_of(Primitive.running_ractor, :locals)

def Primitive.ractor_locals_lock = Primitive.table_of(Primitive.running_ractor, :locks)[:locals] ||= Mutex.new

def Primitive.check_own_storage(ractor, verb)
  return if Primitive.same?(ractor, Primitive.running_ractor)

  Primitive.raise(RuntimeError, "Cannot #{verb} ractor local storage for non-current ractor")
end
