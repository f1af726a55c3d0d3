# frozen_string_literal: true

require_relative "native_helper"

SHAPES = <<~'RUBY'
  class Square
    def initialize(side) = @side = side
    def area = @side * @side
  end
  Circle = Struct.new(:radius) { def area = radius * radius * 3 }
  def total(shapes) = shapes.sum(&:area)
  def label(kind) = case kind when :a, :b then 1 when :c then 2 when :d, :e then 3 else 4 end

  kind = ARGV[0] == "circles" ? Circle : Square
  sum = 0
  3000.times { |i| sum += total([kind.new(i), kind.new(2)]) + label(%i[a b c d e f][i % 6]) }
  puts sum
RUBY

test "a compiled file carries machine code, which runs with the JIT off" do
  Trained.open(SHAPES) do |app|
    expected = app.train
    assert_equal ["", ""], app.compile.first(2)
    File.delete("#{app.folder}/main.rb", "#{app.folder}/app.training")
    output, errors = app.shinku("--no-jit", "--jit-stats", "main.rbc")
    statistics = Trained.statistics_in(errors)
    assert_equal [expected, 0, 0, 0], [output, *statistics.values_at(:compiled, :refused, :exits)]
    assert statistics[:loaded] >= 2
    assert_equal expected, app.shinku("--no-jit", "-e", "load './main.rbc'").first
  end
end

test "a packed program carries it too, but not the training" do
  Trained.open("#!/usr/bin/env shinku --no-jit --jit-stats\n#{SHAPES}") do |app|
    expected, = app.shinku("--train=app.training", "main.rb")
    assert app.shinku("--pack", "main.rb", "--native=app.training", "-o", "app").last.success?
    output = IO.popen([*ENV.fetch("TEST_EMULATOR", nil), "#{app.folder}/app", { err: %i[child out] }], &:read)
    assert output.start_with?(expected)
    assert Trained.statistics_in(output)[:loaded] >= 2
    refute File.binread("#{app.folder}/app").include?(File.realpath(app.folder))
  end
end

test "without native code, --no-jit only interprets" do
  Trained.open(SHAPES) do |app|
    app.train
    errors = app.shinku("--no-jit", "--jit-stats", "main.rb")[1]
    assert_equal [0, 0], Trained.statistics_in(errors).values_at(:compiled, :loaded)
  end
end

test "the JIT takes over from code that was trained on something else" do
  Trained.open(SHAPES) do |app|
    app.train
    assert app.check("circles")[:exits] > 0
    errors = app.shinku("--jit-stress", "--jit-stats", "--native=app.training", "main.rb", "circles")[1]
    assert Trained.statistics_in(errors)[:compiled] > 0
  end
end

test "several runs add to one training" do
  Trained.open(SHAPES) do |app|
    app.train
    app.train("circles")
    assert_equal [0, 0], [app.check[:exits], app.check("circles")[:exits]]
  end
end

test "forked workers add to it, however they exit" do
  Trained.open(<<~RUBY) do |app|
    def first(n) = n + 1
    def second(n) = n * 2
    def third(n) = n - 3
    jobs = [-> { 100.times { first(_1) } }, -> { 100.times { second(_1) } }, -> { 100.times { third(_1) } }]
    if ARGV[0]
      jobs.each_with_index { |job, index| fork { job.call.then { exit!(0) if index == 1 } } }
      Process.waitall
    end
    p [first(1), second(2), third(3)]
  RUBY
    app.train("fork")
    assert_equal 3, app.check[:loaded]
    assert_equal %w[app.training main.rb], Dir.children(app.folder).sort
  end
end

test "code that was trained with threads runs with and without them" do
  Trained.open(<<~RUBY) do |app|
    TOTALS = Hash.new(0)
    LOCK = Mutex.new
    def work(key) = 20_000.times { |i| LOCK.synchronize { TOTALS[key] += i } }
    ARGV[0] ? Array.new(3) { Thread.new { work(:a) } }.each(&:join) : 3.times { work(:a) }
    p TOTALS
  RUBY
    app.train("threads")
    [["threads"], []].each { assert app.check(*_1)[:loaded] > 0 }
  end
end

test "a training holds none of the program's data" do
  Trained.open(<<~'RUBY') do |app|
    WORD = ENV.fetch("WORD").dup.freeze
    NAME = WORD.to_sym
    NUMBER = ENV["NUMBER"]&.to_i || 5
    FRACTION = NUMBER / 7.0
    PICK = NAME.to_proc
    Record = Struct.new(NAME)
    Object.const_set(WORD.capitalize, Class.new { define_method(NAME) { NUMBER } })
    holder = Object.new.tap { _1.instance_variable_set("@#{WORD}", 1) }
    things = [Object.const_get(WORD.capitalize).new, Record.new(1)]
    def mix(n, text) = [n * NUMBER, n * FRACTION, text == WORD, { NAME => n }[NAME]]
    2000.times { |n| [mix(n, "x"), things.map(&PICK), things.map(&NAME), things[0].send(NAME), holder.frozen?] }
    p mix(2, WORD), things.map(&PICK)
  RUBY
    number = 918_273_645_546
    app.train(env: { "WORD" => "zqxsecret", "NUMBER" => number.to_s })
    refute app.bytes.include?("qxsecret")
    forms = [[number].pack("q"), [(number * 2) + 1].pack("q"), [number / 7.0].pack("d"), number.to_s]
    forms.each { refute app.bytes.include?(_1) }
    output, errors = app.shinku(*%w[--no-jit --jit-stats --native=app.training main.rb], env: { "WORD" => "other" })
    assert_equal "[10, #{2 * (5 / 7.0)}, true, 2]\n[5, 1]\n", output
    assert Trained.statistics_in(errors)[:loaded] > 0
  end
end

test "a file that is no whole training is refused, and left as it was" do
  Trained.open(SHAPES) do |app|
    app.train
    whole = app.bytes
    cases = { whole[0, 5] => "is truncated", whole[0, 30] => "is truncated", whole[...-1] => "is truncated",
              "#{whole}more" => "is corrupted", whole.dup.tap { _1.setbyte(-9, _1.getbyte(-9) ^ 1) } => "is corrupted",
              SHAPES => "is not a training file" }
    cases.each do |bytes, message|
      File.binwrite("#{app.folder}/app.training", bytes)
      runs = %w[--train --native].map { app.shinku("#{_1}=app.training", "main.rb") }
      [app.compile, *runs].each do |output, errors, status|
        assert_equal ["", 1, 1], [output, errors.lines.size, status.exitstatus]
        assert_match "shinku: app.training #{message}", errors
      end
      assert_equal [bytes.b, %w[app.training main.rb]], [app.bytes, Dir.children(app.folder).sort]
    end
  end
end

test "wrong options get a message" do
  Trained.open(SHAPES) do |app|
    assert_match "app.training cannot be read: No such file", app.compile[1]
    assert_match "no/such cannot be written: No such file", app.shinku("--train=no/such", "main.rb")[1]
    assert_match ". is not a regular file", app.shinku("--train=.", "main.rb")[1]
    assert_match "missing argument for --train", app.shinku("--train=", "main.rb")[1]
    assert_match "--native needs a file", app.shinku("--compile", "main.rb", "--native=")[1]
    app.train
    assert_match "is the training", app.shinku("--compile", "main.rb", "--native=app.training", "-o", "app.training")[1]
  end
end

test "a stale training, or another program's, gets a message and does no harm" do
  Trained.open(SHAPES) do |app|
    app.train
    File.write("#{app.folder}/main.rb", SHAPES.sub("@side * @side", "@side + @side"))
    assert_match(/app.training is stale: .*main.rb has changed/, app.compile[1])
    assert_equal app.shinku("main.rb").first, app.shinku("--no-jit", "main.rbc").first
    size = app.bytes.size
    app.train
    assert_equal "", app.compile[1]
    assert app.bytes.size < size * 1.2, "the outdated code is dropped"
    File.write("#{app.folder}/other.rb", "p 1")
    assert_match "was trained on another program", app.shinku("--compile", "other.rb", "--native=app.training")[1]
    assert_equal "1\n", app.shinku("other.rbc").first
  end
end

# An earlier build wrote these two from: def double(n) = n * 2; p 1000.times.sum { double(_1) }
test "code for another build is passed over" do
  output, errors = run_ruby("--jit-stats", "#{__dir__}/fixtures/earlier_native.rbc")
  assert_equal ["999000\n", 0], [output, Trained.statistics_in(errors)[:loaded]]
  assert_match "1  files of native code refused", errors
  Trained.open(SHAPES) do |app|
    File.binwrite("#{app.folder}/app.training", File.binread("#{__dir__}/fixtures/earlier.training"))
    assert_match "was trained with another build", app.compile[1]
    expected, errors = app.shinku("--train=app.training", "main.rb")
    assert_match "starts afresh", errors
    assert_equal expected, app.shinku("main.rbc").first
    assert app.check[:loaded] > 0
  end
end
