# frozen_string_literal: true

require_relative "../test_helper"

MIB = 1 << 20

module Test::Assertions
  def run_limited(source, **limits) = IO.popen([ruby_executable, "-e", source], err: %i[child out], **limits, &:read)
end

GREEDY = {
  "small objects" => "kept = nil; loop { kept = [kept, 1, 2] }",
  "strings" => 'kept = []; loop { kept << "x" * 5000 }',
  "one Array" => "kept = []; loop { kept << 1 }",
  "one Hash" => "kept = {}; 0.step { kept[it] = it }",
  "a Hash of strings" => 'kept = {}; 0.step { kept[it] = "x" * 300 }',
  "pooled strings" => '0.step.map { -"name#{it}" }',
  "one String" => 'kept = +""; part = "x" * 1000; loop { kept << part }',
  "one request" => '"x" * 900_000_000',
  "Symbols" => '0.step { :"name#{it}" }',
  "methods" => 'holder = Class.new; 0.step { holder.attr_reader("name#{it}") }',
  "classes" => "0.step.map { Class.new { attr_reader :name } }",
  "Regexps" => '0.step.map { Regexp.new("a#{it}[b-z]+" * 50) }',
  "object ids" => "0.step.map { Object.new.tap(&:object_id) }",
  "weak references" => "map = ObjectSpace::WeakMap.new; 0.step.map { map[key = Object.new] = key }",
  "substitutions" => '("a" * 1_000_000).gsub("a", "b" * 2000)',
  "dumps" => 'text = "a" * 1_000_000; Marshal.dump(Array.new(2000) { text.dup })',
  "escapes" => '("\0" * 40_000_000).inspect',
  "conversions" => '("a" * 40_000_000).encode("UTF-32LE")',
  "translations" => '("a" * 40_000_000).tr("a", "\u{1F600}")',
  "dates" => 'Time.now.strftime("%100000Y" * 10_000)'
}.freeze

GREEDY.each do |name, greed|
  test "under a memory cap, #{name} raise NoMemoryError, and the program goes on" do
    source = "def fill = (#{greed}); begin; fill; rescue NoMemoryError => e; puts e.message; end; " \
             "p (1..999).map(&:to_s).size"
    assert_equal "failed to allocate memory\n999\n", run_limited(source, rlimit_as: 300 * MIB)
  end
end

test "it starts, compiles and runs threads in a small address space" do
  source = "p Array.new(2) { Thread.new { (1..300_000).sum { it.to_s.size } } }.map(&:value)"
  assert_equal "[1688895, 1688895]\n", run_limited(source, rlimit_as: 200 * MIB)
end

test "no free descriptors give EMFILE, and a full disk gives ENOSPC" do
  source = <<~RUBY
    files = []
    [-> { loop { files << File.open("/dev/null") } }, -> { IO.pipe }, -> { Dir.children("/") }, -> { files.pop.close },
     -> { File.write("/dev/full", "x") }].each { it.call rescue p $!.class }
  RUBY
  assert_equal "#{"Errno::EMFILE\n" * 3}Errno::ENOSPC\n", run_limited(source, rlimit_nofile: 20)
end

test "a crash prints both backtraces and how to report it" do
  output = run_limited("def fault = Process.kill(:SEGV, $$) && sleep(5)\nfault", rlimit_core: 0)
  assert_equal Signal.list["SEGV"], Process.last_status.termsig
  assert_match(/\[BUG\] Segmentation fault.*report it.*Native backtrace:\n  \S.*Ruby backtrace:.*-e:1:in 'fault'/m,
               output)
end

test "once the space for compiled code is full, methods are interpreted" do
  source = <<~'RUBY'
    body = "x = x * 3 % 1001 + STEPS.size\n" * 200
    STEPS = [1]
    expected = eval("x = 1\n#{body}")
    refused = 1.step.find do |number|
      eval("def step#{number}(x)\n#{body}end")
      send(:"step#{number}", 1)
      !precompile(Object, :"step#{number}")
    end
    p refused > 10, [1, refused].all? { |number| Array.new(2000) { send(:"step#{number}", 1) }.uniq == [expected] }
  RUBY
  assert_equal "true\ntrue\n", run_limited(source, rlimit_as: 200 * MIB)
end

# A container's limits are acted out by files in a mount namespace, which not every machine allows.
IN_CONTAINER = %w[unshare --map-root-user --mount sh -c].freeze

if system(*IN_CONTAINER, "mount -t tmpfs none /sys/fs/cgroup", err: File::NULL)
  test "it sizes itself from the limits of its control group" do
    set_up = "mount -t tmpfs none /sys/fs/cgroup && cd /sys/fs/cgroup && echo #{200 * MIB} > memory.max && " \
             'echo 100000 100000 > cpu.max && exec "$@"'
    source = <<~RUBY
      kept = Array.new(200_000) { [it] }
      GC.start
      p Dir.glob("/proc/self/task/*/comm").map { File.read(it) }.grep(/gc/)
      begin; "x" * 250_000_000; rescue NoMemoryError => e; p e.class; end
    RUBY
    assert_equal "[]\nNoMemoryError\n", IO.popen([*IN_CONTAINER, set_up, "sh", ruby_executable, "-e", source], &:read)
  end
end
