# frozen_string_literal: true

require "coverage"

module Shinku
  module Debugger
    # A reason to stop at an event of TracePoint, if its condition holds.
    class Breakpoint
      attr_accessor :number

      def initialize(condition)
        @condition = condition
      end

      def to_s = @condition ? "#{place} if: #{@condition}" : place

      # A condition that raises stops the program, as passing over it would hide the mistake.
      def holds?(point)
        @condition.nil? || point.binding&.eval(@condition)
      rescue StandardError, ScriptError => e
        warn "The condition of ##{number} failed: #{e.message}"
        true
      end
    end

    # Before a line runs.
    class LineBreakpoint < Breakpoint
      attr_reader :path, :line

      # It moves down to the first line that has a statement.
      def initialize(path, line, condition = nil)
        super(condition)
        raise Error, "there is no file #{path}" unless File.file?(path)

        @path = File.realpath(path)
        lines = Coverage.line_stub(@path)
        @line = ([line, 1].max..lines.size).find { lines[_1 - 1] }
        raise Error, "#{path} has no code from line #{line} on" unless @line
      rescue SyntaxError
        @line = line # A template, whose lines its engine keeps.
      end

      def event = :line
      def place = "#{@path}:#{@line}"
      def at?(point) = point.lineno == @line && Source.real_path(point.path) == @path
    end

    # At the start of a method, which need not be defined yet.
    class MethodBreakpoint < Breakpoint
      NAME = /\A(?:(?:::)?(?<owner>[[:upper:]][[:word:]:]*)(?<separator>[#.]))?(?<name>[^\s#.]+)\z/
      MODULE_NAME = Module.instance_method(:name)
      CLASS_OF = Kernel.instance_method(:class)

      attr_reader :place

      def initialize(place, condition = nil)
        super(condition)
        parts = NAME.match(place) or raise Error, "#{place} is not a line, FILE:LINE, Class#method or Class.method"
        @place = place
        @owner, @separator = parts.values_at(:owner, :separator)
        @name = parts[:name].to_sym
      end

      def event = :call
      def at?(point) = (point.method_id == @name || point.callee_id == @name) && (!@owner || receiver?(point.self))

      private

      def receiver?(receiver)
        klass = @separator == "#" ? CLASS_OF.bind_call(receiver) : receiver
        Module === klass && klass.ancestors.any? { MODULE_NAME.bind_call(_1) == @owner } # rubocop:disable Style/CaseEquality
      end
    end

    # Where an exception of a class, or of a subclass, is raised.
    class CatchBreakpoint < Breakpoint
      def initialize(class_name, condition = nil)
        super(condition)
        @class_name = class_name.delete_prefix("::")
      end

      def event = :raise
      def place = "catch #{@class_name}"
      def at?(point) = point.raised_exception.class.ancestors.any? { _1.name == @class_name }
    end
  end
end
