# frozen_string_literal: true

require_relative "ractor_helper"

Pair = Struct.new(:left, :right)

class Box
  attr_reader :contents

  def initialize(contents) = @contents = contents
end

test "what is frozen all the way down is shareable" do
  [1, 2**70, 1.5, :a, nil, "a", 1..2, 1r, /a/, Box, ENV, Encoding::UTF_8, Set[1].freeze, Time.at(0).freeze,
   Ractor.current, Ractor::Port.new].each { assert Ractor.shareable?(it), it.inspect }
  [+"a", [+"a"].freeze, Box.new([]).freeze, Set[[]].freeze, Hash.new([]).freeze, proc {}.freeze,
   Mutex.new.freeze].each { refute Ractor.shareable?(it), it.inspect }
end

test "make_shareable freezes all that it reaches" do
  graph = [{ [+"key"] => Pair.new(+"left", Box.new([])) }]
  assert_same graph, Ractor.make_shareable(graph << graph)
  key, pair = graph[0].first
  assert [graph, key[0], pair, pair.left, pair.right.contents].all?(&:frozen?)
  assert_same graph, sent(graph)
  assert_raises(Ractor::Error) { Ractor.make_shareable([Mutex.new]) }
end

test "make_shareable can work on a copy" do
  original = [+"text"]
  assert Ractor.shareable?(Ractor.make_shareable(original, copy: true))
  refute original.frozen? || original[0].frozen?
end

test "a message is copied, with its shape" do
  text = +"text"
  original = [text, text, Box.new(text), { text: }, Pair.new([text]), "shared"]
  copy = sent(original << original)
  assert_equal [text, Pair.new([text])], [copy[0], copy[4]]
  refute copy[0].equal?(text)
  [copy[1], copy[2].contents, copy[3][:text]].each { assert_same copy[0], it }
  assert_same original[5], copy[5]
  assert_same copy, copy[6]
  assert_raises(TypeError) { sent(proc {}) }
end

test "a moved object is of no more use to the sender" do
  parts = [+"text", [1], { a: 1 }, Pair.new(1, 2)]
  box = Box.new(parts.dup)
  assert_equal ["text", [1], { a: 1 }, Pair.new(1, 2)], sent(box, move: true).contents
  [box, *parts].each do |moved|
    assert Ractor::MovedObject === moved
    assert_raises(Ractor::MovedError) { moved[0] }
    assert_raises(Ractor::MovedError) { moved == 1 }
  end
  assert_raises(Ractor::Error) { sent(Mutex.new, move: true) }
end

test "a move is seen by hot code" do
  list = [1]
  assert_raises(Ractor::MovedError) { 3000.times { |turn| turn == 2500 ? sent(list, move: true) : list[0] } }
end

test "a moved IO keeps its descriptor and what it has read ahead" do
  reader, writer = IO.pipe
  writer.puts(1, 2)
  reader.gets
  descriptor = reader.fileno
  ractor = Ractor.new { receive.then { |io| [io.fileno, io.gets, io.close] } }
  assert_equal [descriptor, "2\n", nil], ractor.send(reader, move: true).value
  writer.close
end

test "a shareable Proc keeps the values of its variables" do
  step = 2
  adder = Ractor.shareable_lambda(self: 40) { self + step }
  assert adder.lambda? && adder.frozen?
  assert_equal 42, in_ractor(adder, &:call)
  assert_equal 2, Ractor.make_shareable(nil.instance_eval { proc { step } }).call
  assert_raises(ArgumentError) { adder.binding }
end

test "a Proc is not shareable if its self or variables are not, or may change" do
  list = []
  count = 0
  count += 1
  assert_raises(Ractor::IsolationError) { Ractor.shareable_proc { list } }
  assert_raises(Ractor::IsolationError) { Ractor.shareable_proc { count } }
  assert_raises(ArgumentError) { Ractor.shareable_proc { count = 2 } }
  assert_raises(Ractor::IsolationError) { Ractor.shareable_proc(self: list) { nil } }
  assert_raises(Ractor::IsolationError) { Ractor.make_shareable(proc {}) }
end

def constant_under(mode, expression, value)
  source = "# shareable_constant_value: #{mode}\nVALUE = #{expression}\nVALUE"
  Module.new.module_eval(source)
end

test "shareable_constant_value" do
  list = []
  assert Ractor.shareable?(constant_under("literal", "[1, { a: ['b', \"c\#{1}\"] }, value]", :shareable))
  assert_raises(Ractor::IsolationError) { constant_under("literal", "[[value]]", list) }
  assert_raises(Ractor::IsolationError) { constant_under("literal", "value", list) }
  assert Ractor.shareable?(constant_under("experimental_copy", "[value]", list))
  refute constant_under("none", "value", list).frozen?
  assert_same list, constant_under("experimental_everything", "value", list)
  assert list.frozen?
end
