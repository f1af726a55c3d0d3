# frozen_string_literal: true

require_relative "breakpoints"
require_relative "frame"

module Shinku
  module Debugger
    # Decides when the program stops, and holds it while a front end has its say. It traces only the events that its
    # breakpoints or a step need, so with neither the program runs at full speed.
    class Session
      # Why the program has stopped. The value is what is being raised or returned.
      Stop = Data.define(:reason, :thread, :breakpoint, :value, :commands)
      # How far to run: to any line (:step), to one of this frame or a caller (:next), or to its end (:finish).
      Step = Data.define(:kind, :thread, :frame)

      # It has start(session), attend(session, stop), which returns a Step or nil, and finish.
      attr_accessor :front_end
      attr_reader :breakpoints

      def initialize(front_end)
        @front_end = front_end
        @breakpoints = [].freeze
        @numbers = 0
        @turn = Mutex.new
        @changing = Mutex.new
        @held_threads = []
      end

      def add(breakpoint)
        breakpoint.number = @numbers += 1
        change { @breakpoints = [*@breakpoints, breakpoint].freeze }
        breakpoint
      end

      def remove(breakpoints) = change { @breakpoints = (@breakpoints - breakpoints).freeze }

      # At the next line of any thread.
      def stop_soon = change { @is_stopping_soon = true }
      def stopping_soon? = @is_stopping_soon

      # Lets the program run to its end.
      def detach
        change do
          @breakpoints = [].freeze
          @step = @is_stopping_soon = nil
        end
      end

      def finish
        detach
        @front_end.finish
      end

      def pause(reason, breakpoint: nil, value: nil, commands: [])
        return if @stop&.thread == Thread.current || Thread.current.thread_variable_get(:debugger)

        stop = Stop.new(reason, Thread.current, breakpoint, value, commands)
        Fiber.blocking { @turn.synchronize { attend(stop) } }
      end

      private

      def attend(stop)
        change do
          @stop = stop
          @is_stopping_soon = false
          @held_threads = Thread.list - [stop.thread]
        end
        step = @front_end.attend(self, stop)
      ensure
        change do
          @held_threads = []
          @step = step
          @is_entering = stop.breakpoint&.event == :call
          @stop = nil
        end
      end

      def change
        @changing.synchronize do
          yield
          trace
        end
        nil
      end

      def trace
        events = @breakpoints.map(&:event)
        events << :line if @step || @is_stopping_soon || @held_threads.any?
        events.push(:return, :b_return) if @step&.kind == :finish
        earlier = @trace_point
        @trace_point = (new_trace_point(events.uniq).tap(&:enable) if events.any?)
        earlier&.disable
      end

      def new_trace_point(events)
        TracePoint.new(*events) do |point|
          next if point.path.nil? || point.path.start_with?(OWN_FOLDER) || @stop&.thread == Thread.current

          # This block is one frame more.
          observe(point, @step && (Frames.depth - 1))
        end
      end

      def observe(point, depth)
        return if Thread.current.thread_variable_get(:debugger)

        Fiber.blocking { @turn.synchronize { nil } } if @held_threads.include?(Thread.current)
        event = point.event
        if (breakpoint = @breakpoints.find { _1.event == event && _1.at?(point) && _1.holds?(point) })
          pause(:breakpoint, breakpoint:, value: (point.raised_exception if event == :raise))
        elsif @is_stopping_soon && event == :line
          pause(:pause)
        elsif depth && (step = @step) && ends?(step, point, depth)
          event == :line ? pause(:step) : pause(:return, value: point.return_value)
        end
      end

      def ends?(step, point, depth)
        return false unless step.thread == Thread.current
        if point.event != :line
          return step.kind == :finish && point.event.end_with?("return") && depth <= step.frame.depth
        end

        # A stop at a method has shown its first line already.
        was_entering = @is_entering
        @is_entering = false
        return false if was_entering && point.lineno == step.frame.line && depth == step.frame.depth

        ends_at_line?(step, point, depth)
      end

      def ends_at_line?(step, point, depth)
        case step.kind
        when :step then true
        when :next then depth <= step.frame.depth || in_block_of?(step.frame, point)
        else depth < step.frame.depth
        end
      end

      def in_block_of?(frame, point)
        point.path == frame.path && point.lineno > frame.line && frame.encloses?(Frame.of(Thread.current).first)
      end
    end
  end
end
