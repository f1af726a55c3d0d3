# frozen_string_literal: true

require_relative "ractor_helper"

$total = 0

class Settings
  LIST = [] # rubocop:disable Style/MutableConstant
  LIMIT = 3
  @list = []
  @limit = 3
  @@count = 0

  class << self
    attr_accessor :list, :limit

    def read_global = $total
    def write_global = $total = 0
    def read_constant = LIST
    def read_scoped_constant = Settings::LIST
    def read_variable = @list
    def write_variable = @limit = 3
    def read_attribute = list
    def write_attribute = self.limit = 3
    def read_class_variable = @@count
    def call_block_method = block_method
    def read_shareable = LIMIT + @limit + limit
    define_method(:block_method) { 1 }
  end
end

FORBIDDEN = %i[read_global write_global read_constant read_scoped_constant read_variable write_variable read_attribute
               write_attribute read_class_variable].freeze

def warm_up = 3000.times { [*FORBIDDEN, :call_block_method, :read_shareable].each { Settings.__send__(it) } }

# The first comes before any Ractor exists.
["before", "after"].each do |time|
  test "the main Ractor's state is out of reach of code that got hot #{time} isolation began" do
    warm_up
    FORBIDDEN.each do |name|
      assert_equal Ractor::IsolationError, error_in_ractor(name) { Settings.__send__(it) }.class, name
    end
    assert_match(/un-shareable Proc/, error_in_ractor { Settings.call_block_method }.message)
    assert_equal(27_000, in_ractor { 3000.times.sum { Settings.read_shareable } })
  end
end

test "reflection is held to the same rules" do
  [[:const_get, :LIST], [:instance_variable_get, :@list], [:instance_variable_set, :@limit, 1],
   [:remove_instance_variable, :@limit], [:class_variable_get, :@@count], [:const_set, :OTHER, []]].each do |call|
    assert_equal Ractor::IsolationError, error_in_ractor(call) { Settings.__send__(*it) }.class, call.inspect
  end
end

test "the errors name what was refused" do
  assert_equal "can not access global variable $total from non-main Ractor", error_in_ractor { $total }.message
  assert_match(/constant Settings::LIST by non-main/, error_in_ractor { Settings::LIST }.message)
  assert_match(/\(@list from Settings\)/, error_in_ractor { Settings.list }.message)
end

def yield_in_ractor = Ractor.new { yield }

test "a Ractor's block sees no outer variable" do
  first = second = 1
  error = assert_raises(ArgumentError) { Ractor.new { -> { first + second } } }
  assert_equal "can not isolate a Proc because it accesses outer variables (first, second).", error.message
  assert_match(/uses 'yield'/, assert_raises(ArgumentError) { yield_in_ractor { nil } }.message)
  assert_equal([], in_ractor { binding.local_variables })
  assert_equal SyntaxError, error_in_ractor { binding.eval("first") }.class
end

test "each Ractor has its own standard streams and verbosity" do
  before = [$stdout, $VERBOSE]
  assert_equal([1, 2, true], in_ractor { [$stdout.fileno, ($stdout = $stderr).fileno, $VERBOSE = true] })
  assert_equal before, [$stdout, $VERBOSE]
  assert_equal("b", in_ractor { "ab" =~ /a(b)/ && $1 })
end

test "a method from a shareable Proc works anywhere" do
  Settings.define_singleton_method(:anywhere, &Ractor.shareable_lambda { :here })
  assert_equal(:here, in_ractor { Settings.anywhere })
end

test "a file that a Ractor requires is loaded with the main one's rights" do
  with_temp_dir do |folder|
    File.write("#{folder}/loaded.rb", "$total = 7")
    assert(in_ractor("#{folder}/loaded.rb") { require it })
    assert_equal 7, $total
  end
end

test "each Proc of one block is checked and copied for itself, also after other code has been collected" do
  share = ->(value) { Ractor.shareable_proc { value } }
  assert_equal [1, 2], [share.call(1), share.call(2)].map(&:call)
  assert_raises(Ractor::IsolationError) { share.call([]) }
  20.times do |count|
    assert_equal count, eval("->(kept) { Ractor.shareable_proc { kept } }", nil, __FILE__, __LINE__).call(count).call
    GC.start
    reassigning = eval("->(kept) { kept += 1; Ractor.shareable_proc { kept } }", nil, __FILE__, __LINE__)
    assert_raises(Ractor::IsolationError) { reassigning.call(count) }
  end
end
