# frozen_string_literal: true

module Shinku
  module Profiler
    # The sampler's stacks, merged by method under each thread. A weight is in nanoseconds, or a count of allocations.
    class Profile
      # A method, a block, or in brackets what the runtime was doing or making. Only a program's own code has a path.
      Frame = Data.define(:label, :path)
      Line = Data.define(:path, :number, :label)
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
      attr_reader :title, :root, :lines

      def initialize(samples, title:, allocations:)
        @title = text(title)
        @allocations = allocations
        @nodes = [@root = Node.new(Frame.new("all", nil), nil)]
        @lines = Hash.new(0)
        @frames = {}
        add_samples(samples)
        @nodes.reverse_each do |node|
          node.weight += node.own_weight
          node.parent&.weight += node.weight
        end
      end

      def allocations? = @allocations
      def threads = @root.children.values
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

      def add_samples(samples)
        places = [[@root, nil]]
        samples.drop(1).each do |parent, weight, frames|
          next places << nil unless parent

          places << (frames.is_a?(Array) ? descend(*places[parent], frames) : [thread_node(frames), nil])
          node, line = places.last
          node.own_weight += weight
          @lines[line] += weight if line && weight.positive?
        end
      end

      def descend(node, line, frames)
        frames.each do |label, path, number|
          next if path ? path.start_with?(OWN_FOLDER) : label.start_with?("Shinku::Sampler.")

          node = child(node, @frames[[label, path]] ||= Frame.new(text(label), path && text(path)))
          line = Line.new(node.frame.path, number, node.frame.label) if path
        end
        [node, line]
      end

      # Threads with no name count as one, since a server may have started thousands.
      def thread_node(thread)
        name = thread == Thread.main ? "main thread" : thread&.name&.then { "thread #{text(_1)}" }
        child(@root, Frame.new(name || "unnamed threads", nil))
      end

      def child(node, frame) = node.children[frame] ||= Node.new(frame, node).tap { @nodes << _1 }

      def text(string)
        string.encode(Encoding::UTF_8).scrub
      rescue EncodingError
        string.dup.force_encoding(Encoding::UTF_8).scrub
      end
    end
  end
end
