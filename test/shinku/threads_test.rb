# frozen_string_literal: true

require_relative "../test_helper"

test "with --gvl, threads take turns and an increment is not torn" do
  program = "count = 0; Array.new(4) { Thread.new { 200_000.times { count += 1 } } }.each(&:join); p count"
  assert_equal "800000\n", run_ruby("--gvl", "-e", program).first
end

test "--thread-stats names the class and the line that keep threads under the lock" do
  program = <<~RUBY
    class Ledger; attr_accessor :total; end
    LEDGER = Ledger.new.tap { it.total = 0 }
    def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
    Array.new(2) do
      Thread.new(now + 0.3) do |stop|
        1000.times { LEDGER.total += 1 } while now < stop
      end
    end.each(&:join)
  RUBY
  _, report = run_ruby("--thread-stats", "-e", program)
  assert_match(/\AThreads: \d+% under the lock/, report)
  assert_match(/^By class\n +\d+%  Ledger$/, report)
  assert_match(/^By line\n +\d+%  -e:6$/, report)
end

test "--thread-stats says so when no threads competed" do
  assert_equal "Threads: no two had work at the same time\n", run_ruby("--thread-stats", "-e", "")[1]
end

test "two threads that require each other's files both finish" do
  with_temp_dir do |folder|
    %w[a b].permutation do |own, other|
      File.write("#{folder}/#{own}.rb", "$started << 1; sleep 0.01 until $started.size == 2; require '#{other}'")
    end
    program = "$started = []; p %w[a b].map { |name| Thread.new { require name } }.map(&:value)"
    assert_equal "[true, true]\n", run_ruby("-I", folder, "-e", program).first
  end
end
