# frozen_string_literal: true

class TracePoint
  def self.trace(*events, &) = new(*events, &).tap(&:enable)

  def enable(target: nil, target_line: nil, target_thread: :default, &)
    was_enabled = enabled?
    if Primitive.same?(target_thread, :default)
      target_thread = defined?(yield) && !target && !target_line ? Thread.current : nil
    end
    Primitive.start_tracing(self, target, target_line, target_thread)
    defined?(yield) ? Primitive.restore_tracing_after(self, was_enabled, &) : was_enabled
  end

  def disable(&)
    was_enabled = enabled?
    if defined?(yield) && Primitive.trace_target?(self)
      raise ArgumentError, "can't disable a targeting TracePoint in a block"
    end

    Primitive.stop_tracing(self)
    defined?(yield) ? Primitive.restore_tracing_after(self, was_enabled, &) : was_enabled
  end

  def inspect
    return "#<TracePoint:#{enabled? ? "enabled" : "disabled"}>" unless Primitive.in_trace_event?

    case event
    when :call, :c_call, :return, :c_return then "#<TracePoint:#{event} '#{method_id}' #{path}:#{lineno}>"
    when :line then "#<TracePoint:line #{path}:#{lineno}#{" in '#{method_id}'" if method_id}>"
    when :thread_begin, :thread_end then "#<TracePoint:#{event} #{self.self.inspect}>"
    else "#<TracePoint:#{event} #{path}:#{lineno}>"
    end
  end
end

module Kernel
  module_function

  def set_trace_func(handler) = Primitive.set_trace_func(TracePoint, handler, nil)
end

class Thread
  def set_trace_func(handler) = Primitive.set_trace_func(self, handler, self)
  def add_trace_func(handler) = Primitive.add_trace_func(self, handler, self)
end

# The holder keeps the TracePoints in its hidden variable trace_funcs. With no thread they follow all.
def Primitive.set_trace_func(holder, handler, thread)
  Primitive.get_ivar(holder, :trace_funcs)&.each { |point| Primitive.stop_tracing(point) }&.clear
  Primitive.add_trace_func(holder, handler, thread) unless Primitive.nil?(handler)
end

def Primitive.add_trace_func(holder, handler, thread)
  raise TypeError, "trace_func needs to be Proc" unless Primitive.kind_of?(handler, Proc)

  point = TracePoint.new(:line, :class, :end, :call, :return, :c_call, :c_return, :raise) do |at|
    owner = at.defined_class
    owner = owner.attached_object if owner&.singleton_class?
    handler.call(at.event.name.tr("_", "-"), at.path, at.lineno, at.method_id, at.binding, owner)
  end
  (Primitive.get_ivar(holder, :trace_funcs) || Primitive.set_ivar(holder, :trace_funcs, [])) << point
  point.enable(target_thread: thread)
  handler
end

def Primitive.restore_tracing_after(trace, was_enabled)
  yield
ensure
  was_enabled ? Primitive.start_tracing(trace, nil, nil, nil) : Primitive.stop_tracing(trace)
end
