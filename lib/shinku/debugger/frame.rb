# frozen_string_literal: true

require "shinku/frames"
require_relative "source"

module Shinku
  module Debugger
    # A frame of the program's own code, in a thread that is stopped.
    class Frame
      LONGEST_VALUE = 2000
      KERNEL = %i[instance_variables instance_variable_get to_s].to_h { [_1, Kernel.instance_method(_1)] }.freeze

      # The depth counts it and the frames outside it.
      attr_reader :thread, :label, :path, :line, :depth

      # From the innermost outwards. Whatever the debugger itself has called is left out.
      def self.of(thread)
        all = Frames.list(thread)
        frames = all.each_with_index.map { |place, index| new(thread, *place, all.size - index) }
        own = frames.rindex { _1.path.start_with?(OWN_FOLDER) && _1.label.include?("Shinku::Debugger") }
        frames.drop(own ? own + 1 : 0)
      end

      # `inspect`, whatever that does.
      def self.show(value)
        text = value.inspect.to_str.dup.force_encoding(Encoding::UTF_8).scrub
        text.size > LONGEST_VALUE ? "#{text[0, LONGEST_VALUE]}..." : text
      rescue StandardError, SystemStackError
        KERNEL[:to_s].bind_call(value)
      end

      def self.instance_variables_of(object)
        names = KERNEL[:instance_variables].bind_call(object)
        names.map { [_1.name, KERNEL[:instance_variable_get].bind_call(object, _1)] }
      end

      def initialize(thread, label, path, line, depth)
        @thread = thread
        @label = label
        @path = path
        @line = line
        @depth = depth
      end

      def to_s = "#{label} at #{path}:#{line}"
      def binding = @binding ||= Frames.binding_at(thread, depth - 1) || raise(Error, "that frame has returned")
      def evaluate(code) = binding.eval(code, "(debugger)") # rubocop:disable Security/Eval

      # Pairs of a name and a value.
      def variables
        [["%self", binding.receiver], *binding.local_variables.map { [_1.name, binding.local_variable_get(_1)] }]
      end

      # Whether the other is a block that is written further down in this frame's code.
      def encloses?(other)
        other.path == path && other.line > line && other.label.start_with?("block ") && other.home == home
      end

      protected

      def home = label.sub(/\Ablock (?:\(\d+ levels\) )?in /, "")
    end
  end
end
