# frozen_string_literal: true

module Shinku
  module Debugger
    # Answers an editor's questions about one stop. Frames and values are known by numbers that last as long as it does.
    class Inspection
      MOST_ELEMENTS = 1000

      def self.id_of(thread) = thread.native_thread_id || 0

      def initialize(stop)
        @stop = stop
        @frames = []
        @frame_ids = {}
        @containers = []
      end

      def stack_trace(arguments)
        ids = frame_ids_of(thread_in(arguments))
        shown = ids.drop(arguments["startFrame"] || 0).first(arguments["levels"]&.nonzero? || ids.size)
        { stackFrames: shown.map { describe_frame(_1) }, totalFrames: ids.size }
      end

      def scopes(arguments)
        frame = frame_in(arguments)
        locals = number(-> { frame.variables + stop_variables(frame) })
        { scopes: [{ name: "Locals", presentationHint: "locals", variablesReference: locals, expensive: false }] }
      end

      def variables(arguments)
        members = find(@containers, arguments["variablesReference"], "variable").call
        { variables: members.map { |name, value| { name:, value: Frame.show(value), **expansion_of(value) } } }
      end

      def evaluate(arguments)
        value = frame_in(arguments).evaluate(arguments.fetch("expression"))
        { result: Frame.show(value), **expansion_of(value) }
      end

      def step(kind, arguments)
        thread = thread_in(arguments)
        has_ended = kind == :finish && @stop.reason == :return && thread == @stop.thread
        ids = frame_ids_of(thread)
        Session::Step.new(kind, thread, find(@frames, (has_ended && ids[1]) || ids[0], "frame"))
      end

      private

      def find(list, id, noun)
        found = list[id - 1] if id.is_a?(Integer) && id.positive?
        found or raise Error, "there is no such #{noun}"
      end

      def frame_ids_of(thread) = @frame_ids[thread] ||= Frame.of(thread).map { (@frames << _1).size }
      def frame_in(arguments) = find(@frames, arguments["frameId"] || frame_ids_of(@stop.thread).first, "frame")
      def number(container) = (@containers << container).size

      def thread_in(arguments)
        id = arguments["threadId"] or return @stop.thread
        Thread.list.find { Inspection.id_of(_1) == id } or raise Error, "there is no such thread"
      end

      def describe_frame(id)
        frame = @frames[id - 1]
        path = Source.real_path(frame.path)
        { id:, name: frame.label, line: frame.line, column: 1, source: { name: File.basename(path), path: } }
      end

      def stop_variables(frame)
        return [] unless frame == frame_in({})
        return [["%return", @stop.value]] if @stop.reason == :return

        @stop.breakpoint&.event == :raise ? [["%raised", @stop.value]] : []
      end

      def expansion_of(value)
        { variablesReference: members_of(value, 1).empty? ? 0 : number(-> { members_of(value, MOST_ELEMENTS) }) }
      end

      def members_of(value, most)
        elements = case value
                   when Array, Set then value.first(most).each_with_index.map { |element, index| [index.to_s, element] }
                   when Hash then value.first(most).map { |key, element| [Frame.show(key), element] }
                   when Struct, Data then value.to_h.transform_keys(&:name).to_a
                   else []
                   end
        elements + Frame.instance_variables_of(value)
      end
    end
  end
end
