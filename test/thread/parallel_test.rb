# frozen_string_literal: true

require_relative "../test_helper"

# Starts them together, so that they really race.
def in_threads(count = 4)
  gate = Queue.new
  threads = Array.new(count) { |number| Thread.new { gate.pop || yield(number) } }
  gate.close
  threads.map(&:value)
end

test "appends from many threads lose nothing" do
  array = []
  hash = {}
  string = +""
  in_threads do |number|
    5000.times do |index|
      array << [number, index]
      hash[(index * 4) + number] = index.to_s
      string << "ab"
    end
  end
  assert_equal [20_000, 20_000, "ab" * 20_000], [array.uniq.size, hash.size, string]
end

test "an Array that is shared in the middle of a hot loop loses nothing" do
  holder = Struct.new(:list).new
  other = Thread.new do
    Thread.pass until holder.list
    5000.times { holder.list << :other }
  end
  list = []
  20_000.times do |index|
    holder.list = list if index == 5000
    list << index
  end
  other.join
  assert_equal 25_000, list.size
end

test "each thread adds its own instance variables to the same objects" do
  objects = Array.new(300) { Object.new } + Array.new(50) { +"text" }
  in_threads { |number| objects.each { |object| 5.times { object.instance_variable_set("@v#{number}_#{it}", it) } } }
  assert_equal [20], objects.map { it.instance_variables.size }.uniq
end

test "removing one instance variable never hides another" do
  object = Object.new
  object.instance_variable_set(:@kept, 1)
  results = in_threads(2) do |number|
    Array.new(2000) do
      object.instance_variable_set(:@passing, 2) && object.remove_instance_variable(:@passing) if number == 0
      object.instance_variable_get(:@kept)
    end
  end
  assert_equal [1], results.flatten.uniq
end

test "threads change and read the environment" do
  results = in_threads { |number| Array.new(100) { (ENV["RACE_#{number}_#{it}"] = "x") && ENV.to_h.size }.sum }
  assert_equal [4, 400], [results.size, ENV.keys.grep(/\ARACE_/).size]
end

test "all threads get the same Symbols and singleton classes" do
  objects = Array.new(200) { Object.new }
  results = in_threads { [Array.new(3000) { :"made_in_a_race_#{it}" }, objects.map(&:singleton_class)] }
  assert_equal 1, results.uniq.size
end

test "a Mutex makes a count exact" do
  mutex = Mutex.new
  count = 0
  in_threads { 10_000.times { mutex.synchronize { count += 1 } } }
  assert_equal 40_000, count
end

test "a loop that calls nothing sees a flag, a method and an interrupt" do
  klass = Class.new do
    attr_accessor :stopped

    def go_on? = true
  end
  first, second = Array.new(2) { klass.new }
  started = Queue.new
  loops = [-> { nil until first.stopped }, -> { nil while second.go_on? }, -> { loop { nil } }]
  threads = loops.map { |body| Thread.new { (started << true) && body.call } }
  threads.each { started.pop }
  sleep 0.1
  assert_match __FILE__, threads[0].backtrace.first
  first.stopped = true
  threads[0].join
  klass.prepend(Module.new { def go_on? = false })
  threads[1].join
  assert_same threads[2], threads[2].kill.join
end

test "threads keep their objects through each other's collections" do
  sums = in_threads do |number|
    kept = Array.new(50) { [] }
    20_000.times do |index|
      kept[index % 50] = [index.to_s, { number => index }]
      GC.start if index % 8000 == number
    end
    kept.sum { |text, hash| text.to_i - hash[number] }
  end
  assert_equal [0] * 4, sums
end

test "a file that many threads want is loaded once, and seen whole" do
  with_temp_dir do |folder|
    File.write("#{folder}/slow.rb", "class SlowlyLoaded; sleep 0.02; LOADS = (defined?(LOADS) ? LOADS : 0) + 1; end")
    Object.autoload(:SlowlyLoaded, "#{folder}/slow.rb")
    assert_equal([1] * 4, in_threads { SlowlyLoaded::LOADS })
    File.write("#{folder}/once.rb", "sleep 0.02")
    assert_equal 1, in_threads { require "#{folder}/once.rb" }.count(true)
  end
end

test "compare_by_identity loses nothing that another thread stores" do
  20.times do
    table = {}
    writer = Thread.new { 5000.times { table[it] = it } }
    Thread.pass while table.size < 500
    table.compare_by_identity
    writer.join
    assert_equal 5000, 5000.times.count { table[it] == it }
  end
end

test "threads may autoload different constants of one file" do
  with_temp_dir do |folder|
    30.times do |round|
      File.write(path = "#{folder}/pair#{round}.rb", "module Left#{round}; end\nThread.pass\nmodule Right#{round}; end")
      names = %W[Left#{round} Right#{round}].each { Object.autoload(it, path) }
      assert_equal names, names.map { |name| Thread.new { Object.const_get(name).name } }.map(&:value)
    end
  end
end

test "Thread.list holds only threads while others end" do
  spawner = Thread.new { Array.new(200) { Thread.new { nil } }.each(&:join) }
  listed = [Thread.current]
  listed |= Thread.list while spawner.alive?
  assert listed.all?(Thread)
end

test "threads that start matching in one scope together each keep their match" do
  def match_in_threads = Array.new(4) { |n| Thread.new { n.to_s =~ /(.)/ && (Thread.pass || $1) } }.map(&:value)
  assert_equal [%w[0 1 2 3]], Array.new(100) { match_in_threads }.uniq
end

test "threads may require a file that is forgotten again and again" do
  with_temp_dir do |folder|
    File.write(path = "#{folder}/again.rb", "")
    threads = Array.new(4) { Thread.new { Array.new(40) { require(path).tap { $LOADED_FEATURES.delete(path) } } } }
    assert_equal [], threads.flat_map(&:value) - [true, false]
  end
end
