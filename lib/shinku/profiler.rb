# frozen_string_literal: true

require "shinku"
require "shinku/sampler"
require_relative "profiler/flame_graph"
require_relative "profiler/profile"
require_relative "profiler/speedscope"
require_relative "profiler/summary"

module Shinku
  # Samples all threads, and tells where they spend their time or make their objects.
  module Profiler
    FORMATS = { ".html" => FlameGraph, ".json" => Speedscope }.freeze

    class << self
      # Returns what the block does. The report goes to the file, or else to standard error, even if the block raises.
      def profile(path = nil, allocations: false)
        raise ArgumentError, "no block given" unless block_given?

        finish = start(path, allocations:)
        yield
      ensure
        finish&.call
      end

      # Returns a Proc that stops it and writes the report.
      def start(path = nil, allocations: false)
        Shinku.check_writable(path = File.expand_path(path)) if path
        title = $PROGRAM_NAME
        finish = lambda do
          samples = Sampler.stop
          write(Profile.new(samples, title:, allocations:), path) if samples
        end
        Sampler.start(allocations)
        finish
      end

      private

      def write(profile, path)
        return $stderr.write(Summary.new(profile).to_s) unless path

        report = FORMATS.fetch(File.extname(path), Summary).new(profile).to_s
        Shinku.replace_file(path) { _1.write(report) }
      end
    end
  end
end
