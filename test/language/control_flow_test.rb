require_relative "../test_helper"

def classify(value)
  case value
  when 1, 2 then :small
  when :name, "text" then :word
  when nil then :nothing
  when 2 then :unreachable
  else :other
  end
end

def first_even(list)
  list.each { |each| return each if each.even? }
  nil
end

def escaped_return = proc { return 1 }
def keep(&block) = block

test "case finds literals, and falls back on === for other classes" do
  assert_equal %i[small small word word nothing other], [1, 2, :name, "text", nil, 3].map { classify(it) }
  assert_equal %i[small other], [2.0, Object.new].map { classify(it) }
end

test "case takes splats, and needs no subject" do
  assert_equal(:yes, case 5 when *[String, 4..6] then :yes end)
  assert_equal(:second, case when false then :first when nil, 1 then :second end)
end

test "a loop's value is that of its break" do
  count = 0
  assert_equal([3, 4], while true do break count, 4 if (count += 1) == 3 end)
  assert_nil(until count.zero? do count -= 1 end)
end

test "a loop written after begin runs once before its test" do
  runs = 0
  begin
    runs += 1
    next if runs == 1
  end while false
  assert_equal 1, runs
end

test "redo repeats the body without the test or the next element" do
  seen = []
  index = 0
  while (index += 1) < 3
    seen << index
    redo if seen.size == 1
  end
  [7].each do |each|
    seen << each
    redo if seen.size == 4
  end
  assert_equal [1, 1, 2, 7, 7], seen
end

test "for assigns the variables around it" do
  for left, *others in [[1, 2, 3], [4, 5]]
    inside = left
  end
  assert_equal [4, [5], 4], [left, others, inside]
  assert_equal(2, for each in 1..3 do break each if each == 2 end)
end

test "return and break leave the method that the block was written in or passed to" do
  assert_equal 4, first_even([1, 4, 6])
  assert_equal(:out, [1].each { break :out })
  assert_equal 2, -> { [1].each { return 2 } }.call
end

test "a jump to a frame that has gone is an error" do
  assert_raises(LocalJumpError) { escaped_return.call }
  assert_raises(LocalJumpError) { keep { break }.call }
end

test "flip-flops keep their state between turns" do
  assert_equal([2, 3, 4, 6], (1..7).select { |n| true if (n == 2 || n == 6)..(n >= 4) })
  assert_equal([2, 3], (1..4).select { |n| true if (n == 2)...(n >= 2) })
end

test "BEGIN runs first and END last, once" do
  output, = run_ruby("-e", "2.times { END { print :end } }; print :middle; BEGIN { print :begin }")
  assert_equal "beginmiddleend", output
end

def return_from_fiber = Fiber.new { assert_raises(LocalJumpError) { return :escaped }.reason }.resume
def run_in_thread(&) = Thread.new(&).value

test "a jump to a frame of another fiber or thread raises where it stands" do
  assert_equal :return, return_from_fiber
  reason = run_in_thread do
    break :escaped
  rescue LocalJumpError => e
    e.reason
  end
  assert_equal :break, reason
end

test "a case may use a private ===" do
  pattern = Class.new { private def ===(other) = other.odd? }.new
  assert_equal(:odd, case 1 when pattern then :odd end)
  assert_raises(NoMethodError) { pattern === 1 }
end
