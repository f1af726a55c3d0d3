# frozen_string_literal: true

require_relative "libraries"

module Shinku
  module Profiler
    # The sampler's stacks, merged by method under each thread. A weight is in nanoseconds, or a count of allocations.
    class Profile
      # A method, a block, or in brackets what the runtime was doing or making. Only Ruby code has a path.
      Frame = Data.define(:label, :path, :library) do
        def initialize(label:, path: nil, library: path && Libraries.of(path)) = super
      end
      Line = Data.define(:path, :number, :label)
      # Rails names a template's method after its whole path, and with numbers that differ in each process.
      TEMPLATE_METHOD = /\S+__\d{8,}_\d+\z/
      OWN_FOLDER = File.dirname(__dir__)

      # A frame, as it was reached through those above it.
      class Node
        attr_reader :frame, :parent, :children
        attr_accessor :own_weight, :weight

        def initialize(frame, parent)
          @frame = frame
          @parent = parent
          @children = {}
          @own_weight = @weight = 0
        end
      end

      # `lines` has the weight of each line, with that of the core methods that it calls.
      attr_reader :title, :measure, :root, :lines

      def self.text(string)
        string.encode(Encoding::UTF_8).scrub
      rescue EncodingError
        string.dup.force_encoding(Encoding::UTF_8).scrub
      end

      # Each process is its id, or nil for the first, and its samples.
      def initialize(processes, title:, measure:)
        @title = text(title)
        @measure = measure
        @process_ids = {}.compare_by_identity
        @nodes = [@root = Node.new(Frame.new("all"), nil)]
        @lines = Hash.new(0)
        @frames = {}
        processes.each { add_samples(*_1) }
        @nodes.reverse_each do |node|
          node.weight += node.own_weight
          node.parent&.weight += node.weight
        end
      end

      def allocations? = @measure == :allocations
      def wall? = @measure == :wall
      def measure_name = allocations? ? "allocations" : "#{@measure} time"
      def threads = @root.children.values.select { _1.weight.positive? }
      def process_of(thread) = @process_ids[thread]
      def amount(weight) = allocations? ? weight.to_s : format("%.3f s", weight / 1e9)

      # Depth first, with the heaviest child first. It also yields the frames above each node, in an Array that changes.
      def each_node(top = @root)
        pending = [[top, 0]]
        above = []
        until pending.empty?
          node, depth = pending.pop
          above.pop while above.size > depth
          yield node, above
          above << node.frame
          node.children.values.sort_by(&:weight).each { pending << [_1, depth + 1] if _1.weight.positive? }
        end
      end

      private

      def add_samples(process_id, samples)
        places = [[@root, nil]]
        samples.each do |parent, weight, frames|
          next places << nil unless parent

          places << (frames.is_a?(Array) ? descend(*places[parent], frames) : [thread_node(frames, process_id), nil])
          node, line = places.last
          node.own_weight += weight
          @lines[line] += weight if line && weight.positive?
        end
      end

      def descend(node, line, frames)
        frames.each do |label, path, number|
          next if path ? path.start_with?(OWN_FOLDER) : label.start_with?("Shinku::Sampler.")

          node = child(node, @frames[[label, path]] ||= frame_for(text(label), path && text(path)))
          line = Line.new(node.frame.path, number, node.frame.label) if path
        end
        [node, line]
      end

      def frame_for(label, path)
        is_template = path && !path.end_with?(".rb") && TEMPLATE_METHOD.match?(label)
        Frame.new(is_template ? label.sub(TEMPLATE_METHOD) { path.split("/").last(2).join("/") } : label, path)
      end

      def thread_node(label, process_id)
        node = child(@root, Frame.new(process_id ? "#{label} of process #{process_id}" : label))
        @process_ids[node] = process_id
        node
      end

      def child(node, frame) = node.children[frame] ||= Node.new(frame, node).tap { @nodes << _1 }
      def text(string) = Profile.text(string)
    end
  end
end
