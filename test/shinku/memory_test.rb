# frozen_string_literal: true

require_relative "../test_helper"

MEASURING = <<~'RUBY'
  def megabytes = File.read("/proc/self/status")[/VmHWM:\s*(\d+)/, 1].to_i / 1024
RUBY

module Test::Assertions
  # The program's value is a number of megabytes.
  def assert_at_most(limit, source, flags: [])
    output, errors, = run_ruby("-e", "#{MEASURING}p(begin\n#{source}\nend)", flags:)
    assert Integer(output, exception: false)&.<=(limit), "#{output}#{errors}"
  end
end

{
  "dropped Symbols" => '2_000_000.times { "name#{it}#{"x" * 50}".to_sym }',
  "large dropped Symbols" => '20_000.times { "#{it}#{"x" * 20_000}".to_sym }',
  "keys from JSON" => 'require "json"; 1e6.to_i.times { JSON.generate(JSON.parse(%({"#{"k" * 80}#{it}":1}), ' \
                      "symbolize_names: true)) }",
  "streams that grow old" => 'require "zlib"; kept = []; 5000.times { kept[it % 50] = Zlib::Deflate.new << "abc" }',
  "numbers that a library allocates by itself" => 'require "openssl"; 2000.times { OpenSSL::BN.new(1) << 4_000_000 }',
  "closed files" => "kept = Array.new(30_000) { File.open(RbConfig.ruby) { |file| file.tap(&:getc) } }",
  "short reads with a large limit" => 'r, w = IO.pipe; kept = Array.new(5000) { w << "a"; r.readpartial(1 << 20) }',
  "abandoned fibers" => "def deep(count) = count == 0 ? Fiber.yield : deep(count - 1) + 1; kept = []; " \
                        "5000.times { kept[it % 50] = Fiber.new { deep(1000) }.tap(&:resume) }"
}.each do |garbage, source|
  test("#{garbage} take bounded memory") { assert_at_most 130, "#{source}; megabytes" }
end

test "respond_to? makes no Symbol" do
  refute 1.respond_to?(%w[not a name].join)
  assert_equal [], Symbol.all_symbols.grep(/notanam/)
end

{
  "delete" => "300_000.times { it < 5 || hash.delete(it) }",
  "shift" => "hash.shift while hash.size > 5",
  "select!" => "hash.select! { |key, _| key < 5 }",
  "delete while iterating" => "hash.each_key { it < 5 || hash.delete(it) }"
}.each do |method, source|
  test "a Hash gives its room back after #{method}" do
    assert_at_most 1, %(require "objspace"; hash = (0...300_000).to_h { [it, it] }; #{source}
                        ObjectSpace.memsize_of(hash) >> 20)
  end
end

["array.pop while array.size > 5", "array.shift while array.size > 5", "array.replace([1])", "array.uniq! { it % 3 }",
 "array.select! { it < 5 }", "array.slice!(5..)"].each do |source|
  test "an Array gives its room back after #{source}" do
    assert_at_most 1, %(require "objspace"; array = (0...500_000).to_a; #{source}; ObjectSpace.memsize_of(array) >> 20),
                   flags: %w[--no-jit]
  end
end

STREAM = <<~RUBY
  class Cell
    attr_reader :number

    def initialize(number) = (@number = number; @padding = "x" * 100)
    def next = @next ||= Cell.new(@number + 1)
  end
  def by_loop(cell, last) = (cell = cell.next until cell.number > last)
  def by_block(cell, last) = last.times { cell = cell.next }
  def by_keyword(cell:, last: 0) = (cell = cell.next until cell.number > last)
  def by_variable(last) = (cell = Cell.new(0); cell = cell.next until cell.number > last)
  BY_LAMBDA = ->(cell, last) { cell = cell.next until cell.number > last }
RUBY

["by_loop(Cell.new(0), last)", "by_block(Cell.new(0), last)", "by_keyword(cell: Cell.new(0), last:)",
 "by_variable(last)", "BY_LAMBDA.call(Cell.new(0), last)"].each do |call|
  { "interpreted" => [0, %w[--no-jit]], "cold" => [0, []], "hot" => [200_000, []] }.each do |state, (calls, flags)|
    test "#{call} keeps nothing that it has passed, #{state}" do
      assert_at_most 90, "#{STREAM}def walk(last) = #{call}\n#{calls}.times { walk(3) }; walk(1_000_000); megabytes",
                     flags:
    end
  end
end
