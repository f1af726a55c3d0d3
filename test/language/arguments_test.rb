require_relative "../test_helper"

def everything(a, b = a + 1, *c, d, e:, f: e * 2, **g, &h) = [a, b, c, d, e, f, g, h&.call]
def received(*positional, **keywords, &block) = [positional, keywords, block&.call]
def forward_all(first, ...) = received(first + 1, ...)
def forward_anonymous(*, **, &) = received(*, 0, **, &)
def forward_in_eval(*, &) = eval("received(*, &)")
def unpack((a, (b, *c)), _, _) = [a, b, c, _]
def same_proc?(&block) = block.equal?([1].map { block }.first)

def replace_block(&block)
  block = proc { :replaced }
  [block.call, yield]
end

class Parent
  def collect(*positional, **keywords) = [positional, keywords, defined?(yield) && yield]
end

class Child < Parent
  def collect(a, b = 2, *rest, last, key: 5, **others)
    a = :changed
    [1].map { super }.first
  end
end

test "each kind of parameter gets its argument or its default" do
  assert_equal [1, 2, [], 9, 3, 6, {}, nil], everything(1, 9, e: 3)
  assert_equal [1, 2, [3, 4], 5, 6, 7, { "x" => 8 }, 9], everything(1, 2, 3, 4, 5, e: 6, f: 7, "x" => 8) { 9 }
  assert_raises(ArgumentError, "missing keyword: :e") { everything(1, 2) }
end

test "splats spread through to_a, and nil spreads to nothing" do
  assert_equal [[0, 1, 2, :x, 3], {}, nil], received(0, *1..2, *nil, *:x, 3)
  assert_equal [[], {}, nil], received(**nil)
end

test "a splatted Array is read before later arguments change it" do
  list = [1, proc { 2 }]
  assert_equal 2, received(*list, &list.pop).first.size
end

test "the last of repeated keywords wins, and a splatted Hash is copied" do
  options = { a: 1 }
  received(**options)[1][:b] = 2
  assert_equal [[], { a: 3 }, nil], received(**options, a: 3)
  assert_equal({ a: 1 }, options)
end

test "arguments are forwarded with and without names" do
  assert_equal [[2, 5], { k: 1 }, 7], forward_all(1, 5, k: 1) { 7 }
  assert_equal [[1, 0], { k: 1 }, 7], forward_anonymous(1, k: 1) { 7 }
  assert_equal [[1], {}, 7], forward_in_eval(1) { 7 }
end

test "parameters destructure, and the first of repeated names counts" do
  assert_equal [1, 2, [3], 4], unpack([1, [2, 3]], 4, 5)
end

test "a block parameter is one Proc, and assigning it leaves yield alone" do
  assert(same_proc? { nil })
  assert_equal(%i[replaced original], replace_block { :original })
end

test "a bare super passes the present values of the parameters, and the block" do
  assert_equal [[:changed, 2, 9], { key: 5 }, nil], Child.new.collect(1, 9)
  assert_equal [[:changed, 2, 3, 4], { extra: 1, key: 6 }, 7], Child.new.collect(1, 2, 3, 4, key: 6, extra: 1) { 7 }
end

test "numbered parameters spread an Array, but `it` does not" do
  assert_equal([[2, 1]], [[1, 2]].map { [_2, _1] })
  assert_equal([[1, 2]], [[1, 2]].map { it })
end

test "a call may have thousands of arguments" do
  assert_equal 3000, eval("received(#{Array.new(3000) { "self" }.join(", ")})").first.size
end
