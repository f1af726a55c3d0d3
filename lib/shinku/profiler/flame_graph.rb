# frozen_string_literal: true

require_relative "json_text"

module Shinku
  module Profiler
    # One page that needs nothing else: flame_graph.html, with the profile as its data.
    class FlameGraph
      def initialize(profile)
        @profile = profile
      end

      def to_s = File.read("#{__dir__}/flame_graph.html", encoding: "UTF-8").sub("PROFILE") { JsonText.of(data) }

      private

      # Each node is [index of its frame, depth, weight], and is followed by its descendants.
      def data
        indexes = Hash.new { |known, frame| known[frame] = known.size }
        nodes = []
        @profile.each_node { |node, above| nodes << [indexes[node.frame], above.size, node.weight] }
        frames = indexes.keys.map { [_1.label, _1.path, _1.library] }
        processes = @profile.threads.to_h { [_1.frame.label, @profile.process_of(_1)] }.to_a
        { title: @profile.title, measure: @profile.measure_name, processes:, frames:, nodes: }
      end
    end
  end
end
