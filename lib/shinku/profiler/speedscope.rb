# frozen_string_literal: true

require_relative "json_text"

module Shinku
  module Profiler
    # The format of speedscope, with one sampled profile for each thread.
    class Speedscope
      def initialize(profile)
        @profile = profile
        @indexes = Hash.new { |indexes, frame| indexes[frame] = indexes.size }
      end

      def to_s
        profiles = @profile.threads.map { sampled(_1) }
        frames = @indexes.keys.map { { name: _1.label, file: _1.path }.compact }
        JsonText.of({ "$schema": "https://www.speedscope.app/file-format-schema.json", name: @profile.title,
                      exporter: "shinku@#{VERSION}", shared: { frames: }, profiles: })
      end

      private

      def sampled(thread)
        samples = []
        weights = []
        @profile.each_node(thread) do |node, above|
          next if node.own_weight.zero?

          samples << [*above, node.frame].drop(1).map(&@indexes)
          weights << node.own_weight
        end
        { type: "sampled", name: thread.frame.label, unit: @profile.allocations? ? "none" : "nanoseconds",
          startValue: 0, endValue: thread.weight, samples:, weights: }
      end
    end
  end
end
