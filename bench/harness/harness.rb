# frozen_string_literal: true

# Loaded into each program that bench/suite runs. It stands in for ruby-bench's own harness, which needs gems.
Random.srand(1337)
at_exit { puts File.read("/proc/self/status")[/^VmHWM.*/] }

def make_shareable(object, **) = object

def use_gemfile(extra_setup_cmd: nil)
  system(extra_setup_cmd, exception: true) if extra_setup_cmd
  require "bundler"
  Bundler.setup
end

def run_benchmark(*, **)
  total = 0
  1.step do |round|
    start = Process.clock_gettime(Process::CLOCK_MONOTONIC, :microsecond)
    yield
    elapsed = Process.clock_gettime(Process::CLOCK_MONOTONIC, :microsecond) - start
    puts "runtime: #{elapsed}us"
    break if (total += elapsed) > Integer(ENV.fetch("BENCH_SECONDS")) * 1_000_000 && round >= 4
  end
end
