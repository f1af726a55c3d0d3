# frozen_string_literal: true

require "shinku/sampler"
require_relative "flame_graph"
require_relative "profile"
require_relative "speedscope"
require_relative "summary"

module Shinku
  module Profiler
    # One run of the sampler, in the process that has started it and in each that is forked meanwhile.
    #
    # A child appends its samples to a file in memory that they all share, and the first process seals that before it
    # reports. A child that comes too late for this writes a report of its own.
    class Session
      FORMATS = { ".html" => FlameGraph, ".json" => Speedscope }.freeze

      # The measure is :processor, :wall or :allocations.
      def initialize(path, measure)
        @path = path
        @measure = measure
        @title = $PROGRAM_NAME.dup
        @owner = @first = Process.pid
        @is_running = true
        Sampler.start(measure, method(:notice))
        @shared = Sampler.shared_file&.then { IO.for_fd(_1, binmode: true) }
      end

      def finish
        return unless @is_running

        @is_running = false
        samples = name_threads(Sampler.stop)
        return write([[nil, samples], *collect], @path) if Process.pid == @owner
        return if samples.none? { |_, weight| weight&.positive? } || hand_in(samples)

        write([[Process.pid, samples]], @path && own_path)
      ensure
        @shared&.close
      end

      private

      # The core calls this in a new child, and as a process ends. A daemon's parent leaves without a report.
      def notice(event)
        return finish if event == :exec # A late signal would end the new program.
        return Process.pid == @first || finish if event == :exit

        @owner = Process.pid if event == :daemon
        Sampler.start(@measure, method(:notice))
      end

      def name_threads(samples)
        samples.drop(1).map do |parent, weight, what|
          [parent, weight, what.is_a?(Array) ? what : thread_label(what)] if parent
        end
      end

      # Threads with no name count as one, since a server may have started thousands.
      def thread_label(thread)
        return "main thread" if thread == Thread.main

        thread&.name ? "thread #{Profile.text(thread.name)}" : "unnamed threads"
      end

      def hand_in(samples)
        Process.kill(0, @owner)
        record = Marshal.dump([Process.pid, samples])
        @shared&.syswrite([record.bytesize, record].pack("Qa*"))
      rescue SystemCallError, IOError
        false
      end

      def collect
        return [] if !@shared || @shared.closed?

        Sampler.seal(@shared.fileno)
        bytes = @shared.pread(@shared.stat.size, 0)
        records = []
        at = 0
        while (size = bytes.unpack1("Q", offset: at)) && at + 8 + size <= bytes.bytesize
          records << Marshal.load(bytes.byteslice(at + 8, size)) # rubocop:disable Security/MarshalLoad
          at += 8 + size
        end
        records
      end

      def own_path
        return @path if File.exist?(@path) && !File.file?(@path)

        "#{@path.delete_suffix(File.extname(@path))}-#{Process.pid}#{File.extname(@path)}"
      end

      def write(processes, path)
        profile = Profile.new(processes, title: @title, measure: @measure)
        return $stderr.write(Summary.new(profile).to_s) unless path

        report = FORMATS.fetch(File.extname(path), Summary).new(profile).to_s
        Shinku.replace_file(path) { _1.write(report) }
      end
    end
  end
end
