# frozen_string_literal: true

require_relative "../test_helper"

MIB = 1 << 20

module Test::Assertions
  def run_limited(source, **limits) = IO.popen([ruby_executable, "-e", source], err: %i[child out], **limits, &:read)
end

# A plain call's site would keep the class alive, and with it all that has filled the memory.
UNCACHED_CALL = "def on(holder, name, *rest) = Module.instance_method(name).bind_call(holder, *rest)"

GREEDY = {
  "small objects" => "kept = nil; loop { kept = [kept, 1, 2] }",
  "strings" => 'kept = []; loop { kept << "x" * 5000 }',
  "one Array" => "kept = []; loop { kept << 1 }",
  "one Hash" => "kept = {}; 0.step { kept[it] = it }",
  "a Hash of strings" => 'kept = {}; 0.step { kept[it] = "x" * 300 }',
  "pooled strings" => '0.step.map { -"name#{it}" }',
  "one String" => 'kept = +""; part = "x" * 1000; loop { kept << part }',
  "one request" => '"x" * 900_000_000',
  "Symbols" => '0.step.map { :"name#{it}" }',
  "products" => "number = 3; loop { number *= number }",
  "quotients" => "((1 << 400_000_000) - 1) / ((1 << 200_000_000) - 3)",
  "digits" => "(1 << 300_000_000).to_s",
  "roots" => "Integer.sqrt(1 << 500_000_000)",
  "modular powers" => "3.pow(1 << 100_000, (1 << 8_000_000) + 1)",
  "variables" => '0.step { Object.new.instance_variable_set("@name#{it}", 1) }',
  "constants" => 'holder = Class.new; 0.step { on(holder, :const_set, "Name#{it}", 1) }',
  "globals" => '0.step { eval("$name#{it} = 1") }',
  "methods" => 'holder = Class.new; 0.step { on(holder, :attr_reader, "name#{it}") }',
  "classes" => "0.step.map { Class.new { attr_reader :name } }",
  "Regexps" => '0.step.map { Regexp.new("a#{it}[b-z]+" * 50) }',
  "object ids" => "0.step.map { Object.new.tap(&:object_id) }",
  "weak references" => "map = ObjectSpace::WeakMap.new; 0.step.map { map[key = Object.new] = key }",
  "substitutions" => '("a" * 1_000_000).gsub("a", "b" * 2000)',
  "dumps" => 'text = "a" * 1_000_000; Marshal.dump(Array.new(2000) { text.dup })',
  "escapes" => '("\0" * 40_000_000).inspect',
  "dumped escapes" => '("\0" * 40_000_000).dump',
  "conversions" => '("a" * 40_000_000).encode("UTF-32LE")',
  "translations" => '("a" * 40_000_000).tr("a", "\u{1F600}")',
  "dates" => 'Time.now.strftime("%100000Y" * 10_000)'
}.freeze

GREEDY.each do |name, greed|
  test "under a memory cap, #{name} raise NoMemoryError, and the program goes on" do
    source = "#{UNCACHED_CALL}; def fill = (#{greed}); begin; fill; rescue NoMemoryError => e; puts e.message; end; " \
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
    def mix(x) = x * x * 3 % 1001 + STEPS.size
    body = "x = mix(x)\n" * 200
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

def run_in_group(source, **limits)
  set_up = ["mount -t tmpfs none /sys/fs/cgroup", *limits.map { "echo #{_2} > /sys/fs/cgroup/#{_1}" }, 'exec "$@"']
  IO.popen([*IN_CONTAINER, set_up.join(" && "), "sh", ruby_executable, "-e", source], &:read)
end

if system(*IN_CONTAINER, "mount -t tmpfs none /sys/fs/cgroup", err: File::NULL)
  test "it sizes itself from the limits of its control group" do
    source = <<~RUBY
      kept = Array.new(200_000) { [it] }
      GC.start
      p Dir.glob("/proc/self/task/*/comm").map { File.read(it) }.grep(/gc/)
      begin; "x" * 250_000_000; rescue NoMemoryError => e; p e.class; end
    RUBY
    assert_equal "[]\nNoMemoryError\n", run_in_group(source, "memory.max": 200 * MIB, "cpu.max": "100000 100000")
  end

  test "memory outside the heap counts against that limit" do
    source = <<~RUBY
      require "zlib"
      streams = Array.new(450) { Zlib::Deflate.new << Random.bytes(100_000) }
      begin; "x" * 120_000_000; rescue NoMemoryError => e; p e.class; end
    RUBY
    assert_equal "NoMemoryError\n", run_in_group(source, "memory.max": 256 * MIB)
  end

  test "it collects sooner under memory.high, and may still go above it" do
    source = <<~'RUBY'
      kept = Array.new(100_000) { "x" * 1000 }
      600_000.times { kept[it % kept.size] = "x" * 1000 }
      p File.read("/proc/self/status")[/VmHWM:\s*(\d+)/, 1].to_i < 180 << 10, ("x" * 200_000_000).size
    RUBY
    assert_equal "true\n200000000\n", run_in_group(source, "memory.high": 180 * MIB)
  end
end
