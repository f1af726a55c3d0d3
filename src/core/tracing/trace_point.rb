# frozen_string_literal: true

class TracePoint
  def self.trace(*events, &) = new(*events, &).tap(&:enable)

  def enable(target: nil, target_line: nil, target_thread: :default)
    was_enabled = enabled?
    if Primitive.same?(target_thread, :default)
      target_thread = defined?(yield) && !target && !target_line ? Thread.current : nil
    end
    Primitive.start_tracing(self, target, target_line, target_thread)
    return was_enabled unless defined?(yield)

    begin
      yield
    ensure
      was_enabled ? Primitive.start_tracing(self, nil, nil, nil) : Primitive.stop_tracing(self)
    end
  end

  def disable
    was_enabled = enabled?
    if defined?(yield) && Primitive.trace_target?(self)
      raise ArgumentError, "can't disable a targeting TracePoint in a block"
    end

    Primitive.stop_tracing(self)
    return was_enabled unless defined?(yield)

    begin
      yield
    ensure
      was_enabled ? Primitive.start_tracing(self, nil, nil, nil) : Primitive.stop_tracing(self)
    end
  end

  def inspect
    return "#<TracePoint:#{enabled? ? "enabled" : "disabled"}>" unless Primitive.in_trace_event?

    case event
    when :call, :c_call, :return, :c_return then "#<TracePoint:#{event} '#{method_id}' #{path}:#{lineno}>"
    when :thread_begin, :thread_end then "#<TracePoint:#{event} #{self.self.inspect}>"
    else "#<TracePoint:#{event} #{path}:#{lineno}>"
    end
  end
end

module Kernel
  module_function

  def set_trace_func(handler)
    Primitive.get_ivar(TracePoint, :trace_func)&.disable
    return if Primitive.nil?(handler)
    raise TypeError, "trace_func needs to be Proc" unless Primitive.kind_of?(handler, Proc)

    point = TracePoint.new(:line, :class, :end, :call, :return, :c_call, :c_return, :raise) do |at|
      owner = at.defined_class
      owner = owner.attached_object if owner&.singleton_class?
      handler.call(at.event.name.tr("_", "-"), at.path, at.lineno, at.method_id, at.binding, owner)
    end
    Primitive.set_ivar(TracePoint, :trace_func, point).enable
    handler
  end
end
