require_relative "../test_helper"

# Records the calls that assignments make.
class Recorder
  attr_reader :log

  def initialize(value = nil)
    @log = []
    @value = value
  end

  def [](*keys) = note([:get, *keys], @value)

  def []=(*keys_and_value)
    note([:set, *keys_and_value], :ignored)
  end

  def field = note([:field], @value)

  def field=(value)
    note([:field=, value], :ignored)
  end

  def note(entry, result)
    @log << entry
    result
  end
end

# These are methods without blocks, so that their variables live in registers.
def read_before_later_write
  x = 1
  [x + (x = 10), x, [x, x = 20, x], x.then_add(x = 30)]
end

def update_with_nested_write
  x = 1
  x += (x = 5)
  x
end

def keep_old_value_on_failure
  x = :old
  begin
    x = begin
      :new
    ensure
      raise "stop"
    end
  rescue RuntimeError
    x
  end
end

def logical_reads_target
  x = 7
  x = 1 && x
  y = 8
  y = nil || y
  [x, y]
end

def rotate(a, b, c)
  a, b, c = b, c, a
  [a, b, c]
end

def destructure_own_source(a, b = nil)
  a, b = a
  [a, b]
end

def index_then_move(list, index)
  list[index], index = :first, index + 1
  list[index] = (index = 0)
  list
end

class Integer
  def then_add(other) = self + other
end

test "an operand keeps the value that it had when it was read" do
  assert_equal [11, 10, [10, 20, 20], 50], read_before_later_write
  assert_equal 6, update_with_nested_write
  assert_equal [:first, 0], index_then_move([1, 2], 0)
end

test "a variable changes only once its new value is complete" do
  assert_equal :old, keep_old_value_on_failure
  assert_equal [7, 8], logical_reads_target
end

test "multiple assignment reads everything before it writes" do
  assert_equal [2, 3, 1], rotate(1, 2, 3)
  assert_equal [1, 2], destructure_own_source([1, 2])
end

test "multiple assignment spreads, nests and collects" do
  a, (b, *c), *d, e = 1, [2, 3, 4], 5, 6, 7
  assert_equal [1, 2, [3, 4], [5, 6], 7], [a, b, c, d, e]
  a, *b, c = 1
  assert_equal [1, [], nil], [a, b, c]
  *, a = 1, 2, 3
  assert_equal 3, a
  assert_equal([1, 2, 3], (a, b = 1, 2, 3))
end

test "multiple assignment evaluates receivers first, from the left" do
  target = Recorder.new
  target.note(:left, target).field, target.note(:right, target)[0] = target.note(:one, 1), target.note(:two, 2)
  assert_equal [:left, :right, :one, :two, [:field=, 1], [:set, 0, 2]], target.log
end

test "an attribute assignment has the value assigned" do
  target = Recorder.new
  assert_equal(1, target.field = 1)
  assert_equal(2, target[*[:a, :b]] = 2)
  assert_equal [[:field=, 1], [:set, :a, :b, 2]], target.log
  assert_nil(nil&.field = raise)
end

test "compound assignment evaluates its receiver and keys once" do
  target = Recorder.new(3)
  assert_equal(9, target[target.note(:key, 1), 2] **= 2)
  assert_equal(3, target.field ||= 4)
  assert_equal(5, target.field &&= 5)
  assert_equal [:key, [:get, 1, 2], [:set, 1, 2, 9], [:field], [:field], [:field=, 5]], target.log
end

test "||= defines constants and class variables" do
  scope = Module.new
  scope::LIMIT ||= 1
  scope::LIMIT ||= 2
  assert_equal 1, scope::LIMIT
  assert_equal 3, scope.module_eval("@@count ||= 2; @@count += 1")
end

test "named captures become variables" do
  /(?<word>[a-z]+)(?<digit>\d)?/ =~ "-- ruby"
  assert_equal ["ruby", nil], [word, digit]
end
