# frozen_string_literal: true

require_relative "../test_helper"

ROUNDS = 3000

def refuse(number)
  label = "order #{number}" # rubocop:disable Lint/UselessAssignment
  pair = [number, 1.5 * number] # rubocop:disable Lint/UselessAssignment
  number / (number % 500)
end

test "a hook sees variables that compiled code has no more use for" do
  seen = []
  hook = TracePoint.new(:raise) { |event| seen << %i[label pair].map { event.binding.local_variable_get(it) } }
  hook.enable { ROUNDS.times { refuse(it) rescue nil } } # rubocop:disable Style/RescueModifier
  assert_equal((0...ROUNDS).step(500).map { ["order #{it}", [it, 1.5 * it]] }, seen)
end

EVAL = method(:eval)

def change_late(number)
  total = number
  scope = EVAL.call("binding") if number == ROUNDS - 1
  scope&.local_variable_set(:total, -1)
  total += 1
  scope ? [total, scope.local_variable_get(:total)] : total
end

test "a Binding from a Method changes a compiled frame, and follows it" do
  assert_equal [0, 0], Array.new(ROUNDS) { change_late(it) }.last
end

def callers = caller_locations(1, 2).map(&:base_label)
public :callers

test "public_send has a frame" do
  assert_equal [%w[public_send]], Array.new(ROUNDS) { public_send(:callers).first(1) }.uniq # rubocop:disable Style/SendWithLiteralMethodName
end

def keeps_identity(zero, turn)
  nan = zero / zero
  list = [nan]
  chosen = turn.odd? ? Float::INFINITY : zero * 2
  carried = zero + 1
  2.times { list << (carried /= zero) }
  [{ nan => 1 }.key?(nan), list[0].equal?(nan), list.include?(zero / zero), chosen.equal?(Float::INFINITY) == turn.odd?,
   list.last.equal?(carried), (turn + 0.5 if turn % 700 == 0) && list[0].equal?(nan)].map { it != false }
end

test "a Float in the heap is one object, and no other is the same" do
  assert_equal [[true, true, false, true, true, true]], Array.new(ROUNDS) { keeps_identity(0.0, it) }.uniq
end

def outlives(map, collects)
  object = Object.new
  map[object] = 1
  GC.start if collects
  map.size
end

test "a variable keeps its object alive" do
  ROUNDS.times { outlives({}, false) }
  assert_equal 1, outlives(ObjectSpace::WeakMap.new, true)
end

def follow(zero)
  leader = zero / zero
  follower = 0.0
  rounds = 0
  while (rounds += 1) < 4
    leader += 0.0
    follower = leader
  end
  leader.equal?(follower)
end

test "two variables that leave a loop with one NaN hold the same object" do
  assert_equal [true], Array.new(ROUNDS) { follow(0.0) }.uniq
end

# Each compares only when it is told to stop, which compiled code has not seen and so leaves to the interpreter.
module HeldTwice
  def self.from_before_loop(zero, stops)
    first = zero / zero
    carried = first
    rounds = 0
    while (rounds += 1) < 5
      return first.equal?(carried) if stops

      carried += 1.0 if rounds > 2
    end
  end

  def self.after_branch(zero, keeps, stops)
    first = zero / zero
    chosen = keeps ? first : first + 1.0
    stops ? first.equal?(chosen) : chosen.nan?
  end

  def self.stored_on_one_path(zero, list, stops)
    number = zero / zero
    list[0] = number if list
    number.equal?(list[0]) if stops
  end

  def self.from_last_round(zero, stops)
    current = zero / zero
    previous = 1.0
    rounds = 0
    while (rounds += 1) < 6
      return previous.equal?(current) if stops && rounds == 5

      previous = current
      current += 1.0 if rounds < 3
    end
  end
end

test "a NaN that is held twice is one object after an exit" do
  calls = { from_before_loop: [[]], after_branch: [[true], [false]], stored_on_one_path: [[[]], [nil]],
            from_last_round: [[]] }
  calls.each do |name, choices|
    (10 * ROUNDS).times { HeldTwice.send(name, 0.0, *choices[_1 % choices.size], false) }
    assert HeldTwice.send(name, 0.0, *choices.first, true), name
  end
end
