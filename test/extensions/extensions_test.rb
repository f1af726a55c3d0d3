# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../fiber/scheduler"

def assert_frees_at_exit(extension)
  program = '$kept = [Sample.farewell("one", true), Sample.farewell("two", false)]; $stdout.sync = true; '
  { "at_exit { puts 0 }" => %w[0 one two], "abort" => %w[one two], "exit!" => [] }.each do |ending, lines|
    assert_equal lines, run_ruby("-r", extension, "-e", program + ending).first.split.sort
  end
end

test "an extension builds with mkmf, loads, and has its structures freed at exit" do
  with_temp_dir do |folder|
    output = IO.popen([ruby_executable, "#{__dir__}/sample/extconf.rb"], chdir: folder, err: %i[child out], &:read)
    output += IO.popen(["make", "install", "sitearchdir=#{folder}/out"], chdir: folder, err: %i[child out], &:read)
    assert $?.success?, output
    assert_match(/checking for rb_no_such_function\(\)\.\.\. no/, output)
    assert require("#{folder}/out/sample")
    refute require("#{folder}/out/sample.so")
    assert_frees_at_exit "#{folder}/out/sample"
  end
end

test "it can evaluate Ruby while it loads" do
  assert_equal 42, Sample::EVALUATED
  refute TOPLEVEL_BINDING.local_variable_defined?(:six)
end

test "recursion in C raises SystemStackError, on any stack and again" do
  # CRuby gives up if the stack ends inside a collection, or damages malloc's state.
  manners = defined?(Shinku) ? %i[plain calling ensuring allocating mallocing] : %i[plain]
  manners.each do |manner|
    overflow = proc { 2.times { assert_raises(SystemStackError) { Sample.descend(manner) } } }
    [overflow.call, Thread.new(&overflow).join, Fiber.new(&overflow).resume]
  end
  assert_equal 0, Sample.descend(:never)
end

test "arguments" do
  block = proc {}
  assert_equal [1, nil, [], 2, nil, nil], Sample.scan(1, 2)
  assert_equal [1, 2, [3, 4], 5, { a: 6 }, block], Sample.scan(1, 2, 3, 4, 5, a: 6, &block)
  assert_equal [1, nil, [], { a: 6 }, nil, nil], Sample.scan(1, { a: 6 })
  assert_raises(ArgumentError, "wrong number of arguments (given 1, expected 2+)") { Sample.scan(1) }
  assert_raises(ArgumentError, "wrong number of arguments (given 1, expected 2)") { Sample.add(1) }
  assert_equal [2, -1], [Sample.method(:add).arity, Sample.method(:scan).arity]
end

test "numbers and formats" do
  assert_equal [3, "ab"], [Sample.add(1, 2), Sample.add("a", "b")]
  assert_equal [(2**64) - 1] * 2, [Sample.widen(-1), Sample.widen((2**64) - 1)]
  assert_raises(RangeError) { Sample.widen(2**64) }
  assert_raises(TypeError) { Sample.widen("1") }
  assert_equal "7  |  2.2|a|:a", Sample.describe(:a)
end

test "ruby_snprintf pads numbers, and cuts what does not fit" do
  formats = ["%*ld", "%0*ld", "<%0*ld>", "%d:%02ld", "%3d %12ld", "%+*ld%%"]
  formats.product([1, 5, 6, 64], [-6, 0, 5], [0, 42, -42, -(2**63)]) do |format, size, width, number|
    whole = format(format.delete("l"), width, number)
    assert_equal [whole.size, whole[0, size - 1]], Sample.print_number(size, format, width, number)
  end
end

test "every kind of jump crosses C, which can stop it and send it on" do
  %i[with_cleanup intercept].zip([:cleanup, true]) do |name, entry|
    log = []
    assert_raises(IOError) { Sample.send(name, log) { raise IOError } }
    assert_equal 1, catch(:tag) { Sample.send(name, log) { throw :tag, 1 } }
    assert_equal 2, Sample.send(name, log) { break 2 }
    assert_equal 3, -> { Sample.send(name, log) { return 3 } }.call
    Thread.new { Sample.send(name, log) { Thread.exit } }.join
    assert_equal [entry] * 5, log
  end
end

test "blocks written in C, and Enumerators that switch fibers inside it" do
  assert_equal 4, Sample.first_above(1.., 3)
  numbers = Array.new(2) { Sample.count_up(3) }
  assert_equal [0, 0, 1, 1, 2, 2], Array.new(3) { numbers.map(&:next) }.flatten
end

test "backtraces pass through C, from compiled code too" do
  def through_c(depth)
    depth.zero? ? caller_locations(0, 6).map(&:base_label) : Sample.count_up(1) { return through_c(depth - 1) }
  end
  assert_equal [%w[through_c through_c count_up through_c through_c count_up]], Array.new(3000) { through_c(2) }.uniq
end

test "a String's bytes" do
  assert_equal ("a".."z").to_a.join * 20, Sample.letters(520)
  text = "x" * 1000
  assert_equal 1000, Sample.c_length(text)
  assert_equal [600, 216], [Sample.c_length(text[400..]), Sample.c_length(("y" * 216).freeze)]
  assert_equal 999, Sample.c_length(text.chop!)
  assert_equal 1000, Sample.c_length(text << "z")
  assert Sample.stays_put("x" * 500) { it.dup }
end

test "old objects keep what C stores in them without a barrier" do
  box = Sample::Box.new
  array = Array.new(20)
  4.times { GC.start }
  box.put("kept" * 20)
  Sample.fill(array) { |index| GC.start(full_mark: false) || (index.to_s * 30) }
  Array.new(5000) { "other" * 16 }
  assert_equal "kept" * 20, box.get
  assert_equal Array.new(20) { it.to_s * 30 }, array
end

test "wrapped structures are checked, inherited and freed" do
  assert_raises(TypeError, "wrong argument type String (expected box)") { Sample.open_box("") }
  assert_equal 1, Class.new(Sample::Box).new.tap { it.put(1) }.get
  1000.times { Sample::Box.new }
  GC.start
  assert Sample.count_freed > 500
end

test "one thread at a time runs an extension" do
  before = Sample.bump
  Array.new(4) { Thread.new { 2000.times { Sample.bump } } }.each(&:join)
  assert_equal before + 8001, Sample.bump
end

test "blocking regions can be interrupted, and can call back" do
  thread = Thread.new { assert_raises(IOError) { Sample.wait_until_interrupted } }
  Thread.pass until thread.status == "sleep"
  GC.start
  thread.raise(IOError)
  thread.join
  assert_equal "aa", Sample.yield_from_region("a") { |text| GC.start || (text * 2) }
end

test "jumps out of C leave the lock free" do
  stop = false
  other = Thread.new { Sample.bump until stop }
  200.times do
    assert_raises(TypeError) { Sample.widen("1") }
    catch(:tag) { Sample.count_up(1) { throw :tag } }
    Sample.count_up(2).next
  end
  stop = true
  assert other.join(10)
  assert Thread.new { Sample.bump }.join(10)
end

test "a forked child can use an extension that other threads were in" do
  stop = false
  threads = [Thread.new { Sample.bump until stop },
             Thread.new { assert_raises(IOError) { Sample.wait_until_interrupted } }]
  Thread.pass until threads.last.status == "sleep"
  children = Array.new(5) do
    Sample.count_up(1) do
      break fork do
        waiter = Thread.new { Sample.wait_until_interrupted }
        Thread.pass until waiter.status == "sleep"
        exit!(waiter.kill.join(10) && Sample.bump > 0)
      end
    end
  end
  assert_equal [true] * 5, children.map { Process.wait2(it).last.success? }
  stop = true
  threads.last.raise(IOError)
  threads.each(&:join)
end

test "writing through an Array's pointer changes no copy, and does not make it shareable" do
  original = Array.new(500, 0)
  copy = Sample.fill(original.dup) { 1 }
  assert_equal [0, 500], [original.sum, copy.sum]
  refute Ractor.shareable?(copy)
end

test "what C catches leaves $! alone" do
  assert_raises(IOError) { Sample.intercept([]) { raise IOError } }
  assert_nil $!
  begin
    raise "outer"
  rescue RuntimeError
    assert_equal [nil, "inner", "outer"], [Sample.swallow { 1 }, Sample.swallow { raise "inner" }.message, $!.message]
  end
end

test "rb_stdout follows $stdout" do
  $stdout = $stderr
  seen = Sample.standard_output
  $stdout = STDOUT
  assert_equal [$stderr, $stdout], [seen, Sample.standard_output]
end

test "recursion is told to the outermost call" do
  cycle = []
  cycle << [cycle]
  assert_equal [[[1]], :cycle], [Sample.nesting([[[1]]]), Sample.nesting([cycle])]
end

test "searching through Onigmo's names" do
  assert_equal [[3, 5], nil], [Sample.last_group(/a(é)/, "éaé"), Sample.last_group(/x/, "a")]
end

test "an IO::Buffer's bytes" do
  Warning[:experimental] = false
  [8, 8192].each do |size|
    buffer = IO::Buffer.new(size)
    Sample.stamp_buffer(buffer.slice(1, 2))
    assert_equal "\0**\0", buffer.get_string(0, 4)
  end
  assert_raises(IO::Buffer::AccessError) { Sample.stamp_buffer(IO::Buffer.for("text")) }
  assert_equal "abXd", Sample.lend_buffer { it.set_string("X", 2) }
end

test "waiting for a descriptor goes through the fiber scheduler" do
  order = []
  IO.pipe do |reader, writer|
    Thread.new do
      Fiber.set_scheduler(TestScheduler.new)
      Fiber.schedule { order << Sample.wait_for_input(reader) }
      order << :writing
      writer.write("x")
    end.join(10)
  end
  assert_equal [:writing, IO::READABLE], order
end

test "a fiber scheduler can give a blocking region to another thread" do
  results = []
  offloading = Module.new do
    define_method(:blocking_operation_wait) { |work| results << Thread.new { work.call }.join.class }
  end
  TestScheduler.run(offloading) { results << Sample.offload }
  assert_equal [Thread, 42], results
end

test "hooks, frames and jobs for profilers" do
  def profiled = [Sample.stack_labels, __LINE__]
  labels, line = profiled
  assert_equal [["Sample.stack_labels", 0], ["Object#profiled", line]], labels
  assert_equal [:profiled], Sample.calls_in { profiled }
  assert_equal "Sample.postpone", Sample.postpone
end

test "a wrapped structure has flags for the extension" do
  box = Sample::Box.new
  assert_equal [true, false], Array.new(2) { Sample.toggle_flag(box) }
end

test "a frozen structure is shareable if its type says so, and all that it marks is" do
  box = Sample::Box.new
  box.put(+"text")
  refute Ractor.shareable?(box.freeze)
  assert Ractor.shareable?(Ractor.make_shareable(box))
  assert box.get.frozen?
end

test "an embedded structure keeps what it refers to, and is freed" do
  klass = Class.new(Sample::Box)
  pair = Sample.new_pair(klass, "a" * 50, [2])
  1000.times { Sample.new_pair(klass, "b" * 50, nil) }
  4.times { GC.start }
  *contents, freed = Sample.open_pair(pair)
  assert_equal ["a" * 50, [2]], contents
  assert freed > 500
end

test "a wrapped structure adds what it reports to its object's size" do
  require "objspace"
  assert_equal 5, ObjectSpace.memsize_of(Sample.new_pair(Class.new(Sample::Box), 1, 2)) / 1000
end

test "rb_errinfo lasts into the C that a cleanup calls" do
  seen = nil
  log = Object.new
  log.define_singleton_method(:<<) { |_| seen = Sample.error_info }
  error = assert_raises(IOError) { Sample.intercept(log) { raise IOError } }
  assert_same error, seen
  assert_nil Sample.error_info
end

test "values at indices and ranges" do
  assert_equal [9, 4, 9, nil, 1], Sample.squares_at(3, 2..4, 1.5)
  assert_raises(RangeError) { Sample.squares_at(-9..1) }
end

test "a File::Stat from what C has asked the system" do
  facts = ->(status) { %i[dev ino mode nlink uid gid size blocks mtime ctime].map { status.public_send(it) } }
  assert_equal facts.call(File.stat(__FILE__)), facts.call(Sample.status_of(__FILE__))
end

test "a Range can be read as a Struct" do
  records = [1...3, ("a"..), Struct.new(:x).new(7)]
  assert_equal [[1, 3, true], ["a", nil, false], [7]], records.map { Sample.fields_of(it) }
end

test "C++ may cast its callbacks to ANYARGS" do
  assert_equal [4, "2: no"], [Sample.attempt(2) { it * 2 }, Sample.attempt(2) { raise "no" }]
end

test "memory views" do
  assert_equal [7, [-1, 258, 1.5]], Sample.read_item("cS>g", [-1, 258, 1.5].pack("cS>g"))
  assert_equal [24, nil], Sample.read_item("|C d s2", nil)
  assert_equal "?", Sample.read_item("c?", "")
  require "fiddle"
  Fiddle::MemoryView.export(Fiddle::Pointer["text"]) { |view| assert_equal [4, 101], [view.byte_size, view[1]] }
  assert_raises(ArgumentError) { Fiddle::MemoryView.new("text") }
end

test "static libraries may refer to each other in any order" do
  with_temp_dir do |folder|
    { "inner" => "int inner(void) { return 1; }", "outer" => "int inner(void); int outer(void) { return inner(); }" }
      .each do |name, source|
        File.write("#{folder}/#{name}.c", source)
        assert system("cc -c #{name}.c && ar rc lib#{name}.a #{name}.o", chdir: folder)
      end
    program = '$libs = "libinner.a libouter.a"; have_func("outer")'
    assert_match(/yes/, IO.popen([ruby_executable, "-rmkmf", "-e", program], chdir: folder, &:read))
  end
end

test "it takes paths, constants, digits and characters apart" do
  assert_equal([%w[b.c .rb], [".profile", ""], ["a", ""]], %w[a/b.c.rb x.y/.profile a/].map { Sample.name_parts(it) })
  assert_equal %i[A B], Sample.constant_names(Class.new(File) { const_set(:A, 1) && const_set(:B, 2) }).sort
  assert_equal([7, 10, 35, -1], "7aZ-".bytes.map { Sample.digit_of(it) })
  assert_equal([4, 1], [false, true].map { Sample.character_start("a€b", 2, it) })
  assert_equal "b-a <\\", Sample.fill_in('\2-\1 \`\\\\', "<ab>".match(/(a)(b)/))
end

test "it has structs without accessors, unassigned globals, wrapped code and raw hooks" do
  assert_equal 5, Sample.new_span(5)
  $sample_later = "set" * 2 # rubocop:disable Style/GlobalVars
  GC.start
  assert_equal "setset", $sample_later # rubocop:disable Style/GlobalVars
  assert_equal 3, Sample.evaluate_apart("def kept_apart = 1; 3")
  refute respond_to?(:kept_apart, true)
  target = Class.new { def work = 1 }.new
  assert_equal([:work], Sample.raw_calls_in { target.work })
end

test "C has no Binding, and what it leaves unbuilt is not offered" do
  assert_raises(RuntimeError) { Sample.own_binding }
  assert_raises(NotImplementedError) { Sample.unbuilt }
  200.times { refute Sample.respond_to?(:unbuilt) }
end
