# frozen_string_literal: true

require_relative "../test_helper"

# Runs the program with only 300 MB more of address space than it has at the start.
def run_in_little_room(program)
  limit = 'Process.setrlimit(:AS, (File.read("/proc/self/status")[/VmSize:\s*(\d+)/, 1].to_i << 10) + (300 << 20))'
  output, errors, status = run_ruby("-e", limit, "-e", program)
  assert status.success?, errors
  output
end

test "2,000 threads can be alive at once" do
  gate = Queue.new
  threads = Array.new(2000) { |index| Thread.new { gate.pop || index } }
  Thread.pass until gate.num_waiting == threads.size
  GC.start
  gate.close
  assert_equal (0...2000).to_a, threads.map(&:value)
end

test "20,000 fibers can be alive at once" do
  fibers = Array.new(20_000) { |index| Fiber.new { [index.to_s, Fiber.yield].first }.tap(&:resume) }
  GC.start
  assert_equal (0...20_000).map(&:to_s), fibers.map(&:resume)
end

test "running out of threads raises, and the program goes on" do
  assert_equal "ThreadError\n42\n", run_in_little_room(<<~RUBY)
    gate = Queue.new
    threads = []
    begin
      loop { threads << Thread.new { gate.pop } }
    rescue ThreadError => e
      puts e.class
    end
    gate.close
    threads.each(&:join)
    puts Thread.new { 42 }.value
  RUBY
end

test "running out of fibers raises, and the program goes on" do
  program = <<~RUBY
    fibers = []
    begin
      100_000.times { fibers << Fiber.new { Fiber.yield }.tap(&:resume) }
    rescue FiberError => e
      puts e.class
    end
    fibers.each(&:resume)
    puts Fiber.new { Thread.new { 42 }.value }.resume
  RUBY
  assert_equal "FiberError\n42\n", run_in_little_room(program)
  has_few_mappings = File.read("/proc/sys/vm/max_map_count").to_i < 200_000
  assert_equal "FiberError\n42\n", run_ruby("-e", program).first if has_few_mappings
end
