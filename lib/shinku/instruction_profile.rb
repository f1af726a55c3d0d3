# frozen_string_literal: true

require "shinku"
require "shinku/instruction_counter"

module Shinku
  # How often the interpreter ran each instruction, and for how long.
  class InstructionProfile
    LISTED_PAIRS = 15
    Row = Data.define(:name, :nanoseconds, :followers) do
      def count = followers.sum
    end

    # Returns a Proc that stops it and prints the report.
    def self.start
      InstructionCounter.start
      -> { $stderr.write(new(InstructionCounter.stop).to_s) }
    end

    def initialize(rows)
      @rows = rows.map { Row.new(*_1) }
      @count = @rows.sum(&:count)
      @nanoseconds = [@rows.sum(&:nanoseconds), 1].max
    end

    def to_s
      <<~TEXT
        Instructions: #{@count} interpreted

        #{"count".rjust(14)}    time  ns each  instruction
        #{instruction_lines.join("\n")}

        #{"count".rjust(14)}   share  pair
        #{pair_lines.join("\n")}
      TEXT
    end

    private

    def instruction_lines
      @rows.reject { _1.count.zero? }.sort_by { [-_1.nanoseconds, -_1.count] }.map do |row|
        share = 100.0 * row.nanoseconds / @nanoseconds
        format("%14d %6.1f%% %8.1f  %s", row.count, share, row.nanoseconds / row.count, row.name)
      end
    end

    def pair_lines
      pairs = @rows.flat_map { |first| first.followers.zip(@rows).map { |count, second| [count, first, second] } }
      pairs.reject { _1.first.zero? }.max_by(LISTED_PAIRS, &:first).map do |count, first, second|
        format("%14d %6.1f%%  %s, %s", count, 100.0 * count / @count, first.name, second.name)
      end
    end
  end
end
