# frozen_string_literal: true

require_relative "../../test_helper"
require "json"
require "zlib"

# The share of each innermost frame in the thread, from a profile in speedscope's format.
def shares_in(path, thread = "main thread")
  file = JSON.parse(File.read(path))
  profile = file["profiles"].find { _1["name"] == thread }
  shares = Hash.new(0)
  profile["samples"].zip(profile["weights"]) do |stack, weight|
    shares[stack.map { file["shared"]["frames"][_1]["name"] }] += 100.0 * weight / profile["endValue"]
  end
  shares
end

def share_under(shares, name) = shares.sum { |stack, share| stack.include?(name) ? share : 0 }

def profiled(program, option = "--profile")
  with_temp_dir do |folder|
    _, errors, status = run_ruby("#{option}=#{folder}/p.json", "-e", program)
    yield "#{folder}/p.json", errors, status
  end
end

# Where shares matter, give it a long block: a busy machine makes a process wait as it reads the clock.
BUSY = <<~RUBY
  def busy(seconds, start = Process.clock_gettime(2)) = (yield until Process.clock_gettime(2) - start > seconds)
RUBY

test "it tells 70% from 30% in two inlined methods" do
  # Each step waits for the one before it, so all take the same time.
  steps = ->(count) { "#{"(" * count}state#{" * 31 % modulus)" * count}" }
  program = <<~RUBY
    #{BUSY}
    def most(state, modulus) = #{steps[7]}
    def least(state, modulus) = #{steps[3]}
    def both(state, modulus, rounds) = ((state = least(most(state, modulus), modulus)) while (rounds -= 1) > 0)
    $modulus = 1_000_003
    busy(6.0) { both(2, $modulus, 2_000_000) }
  RUBY
  listing, = run_ruby("--dump=asm", "--dump-only=both", "-e", program.sub("6.0", "0.1"))
  assert_match(/^; both .*^; most .*^; least /m, listing)
  profiled(program) do |path|
    most, least = %w[Object#most Object#least].map { share_under(shares_in(path), it) }
    assert most + least > 85
    assert_in_delta 70, 100 * most / (most + least), 5
  end
end

test "wall time has waiting, collection, core methods, C extensions and other threads" do
  program = <<~RUBY
    #{BUSY}
    require "zlib"
    def doze = sleep(0.2)
    text = Random.bytes(100_000)
    doze
    part = text[0, 4000]
    busy(0.4) { 10.times { GC.start } }
    busy(0.4) { 1000.times { text.sum } }
    busy(0.4) { 20_000.times { Zlib.adler32(part) } }
    Thread.new { Thread.current.name = "worker"; busy(0.2) { rand } }.join
  RUBY
  profiled(program, "--profile-wall") do |path|
    shares = shares_in(path)
    assert shares[["<main>", "Object#doze", "Kernel#sleep", "(waiting)"]] > 1, shares
    ["(collecting garbage)", "String#sum", "Zlib.adler32"].each { assert share_under(shares, _1) > 1, _1 }
    assert share_under(shares_in(path, "thread worker"), "Object#busy") > 80
  end
end

test "processor time leaves out idle threads, and has work that is done without the lock" do
  program = <<~RUBY
    #{BUSY}
    require "zlib"
    Thread.new { Thread.current.name = "idle"; sleep }
    def doze = sleep(0.4)
    text = Random.bytes(1_000_000)
    doze
    busy(0.3) { Zlib.deflate(text) }
    busy(0.3) { 10.times { GC.start } }
  RUBY
  profiled(program) do |path|
    shares = shares_in(path)
    assert share_under(shares, "Object#doze") < 5
    ["Zlib.deflate", "(collecting garbage)"].each { assert_in_delta 50, share_under(shares, _1), 25 }
    totals = JSON.parse(File.read(path))["profiles"].to_h { _1.values_at("name", "endValue") }
    assert totals.fetch("thread idle", 0) < totals["main thread"] / 10
  end
end

test "with gems, the summary says what each takes, and lists the program's own methods" do
  program = <<~RUBY
    #{BUSY}
    eval("def serve = busy(0.2) { 100_000.times { rand }; yield }", nil, "/x/gems/web-app-1.2-x86_64-linux/lib/a.rb")
    eval("def _a_b__123456789_80 = 100_000.times { rand }", nil, "/x/views/posts/show.erb")
    serve { _a_b__123456789_80 }
  RUBY
  _, errors, = run_ruby("--profile", "-e", program)
  assert_match(/ gem\n.* s  web-app\n.*method of the program\n.*%  posts.show.erb  /m, errors)
  refute errors.partition("of the program").last.include?("Object#serve")
end

test "with no file it prints the top methods and lines" do
  program = "#{BUSY}def work(n = 100_000) = (nil while (n -= 1) > 0)\nbusy(0.2) { work }\nprint 1"
  output, errors, = run_ruby("--profile", "-e", program)
  assert_equal "1", output
  assert_match(/self +total +method\n.*%  Object#work  -e\n.*self +time +line\n.* s  -e:2  Object#work/m, errors)
end

test "a program that raises or is interrupted still writes its profile" do
  { "raise 'no'" => [1, nil], "Process.kill(:INT, $$); sleep" => [nil, 2],
    "Process.kill(:TERM, $$); sleep" => [nil, 15] }.each do |ending, outcome|
    profiled("#{BUSY}busy(0.1) { rand }; #{ending}") do |path, _, status|
      assert_equal outcome, [status.exitstatus, status.termsig]
      assert share_under(shares_in(path), "Object#busy") > 0
    end
  end
end

def children_in(path) = JSON.parse(File.read(path))["profiles"].map { _1["name"] }.grep(/of process \d+\z/)

test "forked children are in their parent's profile, however they end" do
  program = <<~RUBY
    #{BUSY}
    def child = busy(0.1) { rand }
    def parent = busy(0.1) { rand }
    parent
    fork { child }
    fork { child; exit!(0) }
    fork { Process.wait(fork { child }); child; Process.kill(:TERM, $$); sleep }
    fork { child; exec "true" }
    (child; exit) unless fork
    IO.popen("-") { _1 ? _1.read : child }
    Process.waitall
  RUBY
  profiled(program) do |path, errors|
    assert_equal ["", 0, ["p.json"]],
                 [errors, share_under(shares_in(path), "Object#child"), Dir.children(File.dirname(path))]
    assert_equal 7, children_in(path).size
    children_in(path).each do |name|
      assert share_under(shares_in(path, name), "Object#child") > 50
      assert_equal 0, share_under(shares_in(path, name), "Object#parent")
    end
  end
end

def await_file(glob)
  sleep 0.02 until (found = Dir.glob(glob).first)
  found
end

test "a child that outlives its parent writes its own profile, and a daemon the one that was asked for" do
  program = "#{BUSY}reader, writer = IO.pipe; fork { writer.close; reader.read; busy(0.1) { rand } }"
  profiled(program) do |path|
    own = await_file("#{File.dirname(path)}/p-*.json")
    assert_equal ["main thread of process #{own[/(\d+)\.json/, 1]}"], children_in(own)
    assert_equal [], children_in(path)
  end
  profiled("#{BUSY}Process.daemon(true, true); busy(0.1) { rand }") do |path|
    assert share_under(shares_in(await_file(path)), "Object#busy") > 50
  end
end

test "no sample's signal reaches a program that a child has become" do
  profiled("200.times { Process.wait(fork { exec 'true' }); exit 1 unless $?.success? }") do |_, errors, status|
    assert status.success?, errors
  end
end

test "a profiled block follows a fork too" do
  with_temp_dir do |folder|
    program = "#{BUSY}Shinku::Profiler.profile(ARGV[0]) { Process.wait(fork { busy(0.1) { rand } }) }; fork { 1 }"
    assert_equal ["", ""], run_ruby("-e", program, "#{folder}/p.json").first(2)
    assert_equal [1, ["p.json"]], [children_in("#{folder}/p.json").size, Dir.children(folder)]
  end
end

test "a file that cannot be written is refused before the program runs" do
  output, errors, status = run_ruby("--profile=/no/such/folder/p.html", "-e", "print 1")
  assert_equal ["", 1], [output, status.exitstatus]
  assert_match "/no/such/folder is not a folder", errors
end

test "a block can be profiled, and gives its value" do
  with_temp_dir do |folder|
    assert_equal 0, Shinku::Profiler.profile("#{folder}/p.json", wall: true) { sleep 0.05 }
    assert share_under(shares_in("#{folder}/p.json"), "(waiting)") > 50
    assert_raises(RuntimeError, "the profiler is running already") do
      Shinku::Profiler.profile("#{folder}/p.txt") { Shinku::Profiler.profile { nil } }
    end
    assert_match "Profile of", File.read("#{folder}/p.txt")
  end
end

test "--profile-allocations counts objects by line and class" do
  program = "Point = Class.new\ndef make = $kept = Point.new\n30_000.times { make }"
  _, errors, = run_ruby("--profile-allocations", "-e", program)
  assert_match(/ 300\d\d  -e:2  Object#make\n.* 30000  Point\n/m, errors)
end

test "--profile-instructions counts each instruction, and the pairs" do
  _, errors, = run_ruby("--profile-instructions", "-e", "i = 0; i = i * 1 + 1 while i < 100_000")
  assert_match(/count +time +ns each +instruction\n.*^ +100\d\d\d +[\d.]+% +[\d.]+  loop\n/m, errors)
  assert_match(/share +pair\n +\d+ +[\d.]+%  \w+, \w+\n/, errors)
end

test "only the first profile drops compiled code, and later ones see into what is there" do
  program = <<~RUBY
    #{BUSY}
    def spin = (1..2_000_000).inject(1) { |state, number| state * number % 1_000_003 }
    Shinku::Profiler.profile(ARGV[0]) { 1 }
    busy(0.05) { spin }
    precompile Object, :spin
    30.times { Shinku::Profiler.profile(ARGV[0]) { 1 } }
    Shinku::Profiler.profile(ARGV[0]) { busy(0.3) { spin } }
  RUBY
  with_temp_dir do |folder|
    _, errors, = run_ruby("--jit-stats", "-e", program, "#{folder}/p.json")
    assert errors[/(\d+)  invalidations/, 1].to_i < 30, errors
    assert share_under(shares_in("#{folder}/p.json"), "Object#spin") > 50
  end
end
