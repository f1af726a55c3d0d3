# frozen_string_literal: true

require_relative "../test_helper"

test "with --gvl, threads take turns and an increment is not torn" do
  program = "count = 0; Array.new(4) { Thread.new { 200_000.times { count += 1 } } }.each(&:join); p count"
  assert_equal "800000\n", run_ruby("--gvl", "-e", program).first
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
