# frozen_string_literal: true

# One job, done by one Ractor and then shared between two. The ratio of the times goes to standard error.
Warning[:experimental] = false

WEIGHTS = [3, 5, 7, 11].freeze
STARTS = 1_500_000

def weighted_steps(number)
  steps = 0
  while number > 1
    number = number.even? ? number / 2 : (3 * number) + 1
    steps += WEIGHTS[number & 3]
  end
  steps
end

def seconds_with(count)
  started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  ractors = Array.new(count) do |index|
    Ractor.new(index, count) do |part, parts|
      (0...(STARTS / 1000)).sum { |run| run % parts == part ? 1000.times.sum { weighted_steps((run * 1000) + it) } : 0 }
    end
  end
  puts ractors.sum(&:value)
  Process.clock_gettime(Process::CLOCK_MONOTONIC) - started
end

warn format("two Ractors are %.2fx as fast as one", seconds_with(1) / seconds_with(2))
