# frozen_string_literal: true

require "shinku"
require_relative "profiler/session"

module Shinku
  # Samples all threads of a process and of its forked children, and tells where they spend their time or make objects.
  module Profiler
    class << self
      # Returns what the block does. The report goes to the file, or else to standard error, even if the block raises.
      def profile(path = nil, **)
        raise ArgumentError, "no block given" unless block_given?

        finish = start(path, **)
        yield
      ensure
        finish&.call
      end

      # Returns a Proc that stops it and writes the report.
      def start(path = nil, allocations: false, wall: false)
        raise ArgumentError, "a profile is of allocations or of wall time, not both" if allocations && wall

        Shinku.check_writable(path = File.expand_path(path)) if path
        session = Session.new(path, (:allocations if allocations) || (wall ? :wall : :processor))
        -> { session.finish }
      end
    end
  end
end
