# frozen_string_literal: true

require_relative "../test_helper"

Pair = Struct.new(:left, :right)
Point = Data.define(:x, :y)
class Stack < Array; end
module Tagged; end

class Account
  attr_accessor :owner
end

class Packed
  attr_reader :text

  def self._load(text) = new(text)
  def initialize(text) = @text = text
  def _dump(_limit) = @text
end

class Summarised
  attr_reader :summary

  def marshal_dump = :short
  def marshal_load(summary) = @summary = summary
end

def copy(object) = Marshal.load(Marshal.dump(object))

test "writes Ruby's format" do
  assert_equal "\x04\b[\ni\x06i\xFE\xD4\xFE:\x06a;\x00f\b1.5".b, Marshal.dump([1, -300, :a, :a, 1.5])
  assert_equal "\x04\bI\"\x06a\x06:\x06ET".b, Marshal.dump("a")
end

test "core values come back equal" do
  values = [nil, true, 2**30, -(2**100), -0.0, 1e-7, 1200.0, :é, "é".encode("UTF-16LE"), /a/i, 1..2, ("a"...), 1.5r, 2i,
            { a: [1] }, Set[1], Pair.new(1, 2), Point.new(1, 2), String, Kernel, Time.at(1, 5, :nsec, in: "+02:00")]
  assert_equal values, copy(values)
  assert_equal values.inspect, copy(values).inspect
end

test "sharing and cycles survive" do
  account = Account.new
  account.owner = [account, +"name"]
  first, second = copy([account, account.owner[1]])
  assert_same first, first.owner[0]
  assert_same second, first.owner[1]
end

test "subclasses, extensions and defaults survive" do
  stack = copy(Stack[1].extend(Tagged))
  assert_equal [Stack, true], [stack.class, stack.is_a?(Tagged)]
  assert_equal 5, copy(Hash.new(5))[:absent]
  assert copy({}.compare_by_identity).compare_by_identity?
end

test "exceptions keep their message and backtrace" do
  error = assert_raises(KeyError) { {}.fetch(:absent) }
  assert_equal([error.message, error.backtrace, :absent], copy(error).then { [it.message, it.backtrace, it.key] })
end

test "classes can choose their own form" do
  assert_equal ["é", :short], [copy(Packed.new("é")).text, copy(Summarised.new).summary]
end

test "load can freeze and report what it reads" do
  seen = []
  loaded = Marshal.load(Marshal.dump([1, ["a".b]]), ->(object) { object.tap { seen << object } }, freeze: true)
  assert_equal [1, "a", ["a"], [1, ["a"]]], seen
  assert loaded[1][0].frozen?
end

test "refuses what it cannot write" do
  [proc {}, $stdout, Class.new, Hash.new { 0 }].each { |object| assert_raises(TypeError) { Marshal.dump(object) } }
  assert_raises(ArgumentError, "exceed depth limit") { Marshal.dump([[1]], 2) }
end

test "refuses damaged data" do
  bytes = Marshal.dump([Pair.new("text", 2**70), { a: 1.5 }])
  bytes.size.times { |size| assert_raises(ArgumentError) { Marshal.load(bytes[0, size]) } }
  assert_raises(ArgumentError, "undefined class/module Absent") { Marshal.load("\x04\bc\vAbsent") }
  assert_raises(ArgumentError) { Marshal.load("\x04\b@\x06") }
end

test "a Rational as Ruby 1.8 wrote it" do
  assert_equal 3/4r, Marshal.load("\x04\bo:\rRational\a:\x0F@numeratori\b:\x11@denominatori\t")
end

test "a String's encoding does not count towards the depth limit" do
  assert_equal Marshal.dump(["é"]), Marshal.dump(["é"], 2)
  assert_raises(ArgumentError, /exceed depth limit/) { Marshal.dump(["é"], 1) }
end

test "an object of a class with a name in another encoding can be linked to" do
  name = "Caf\u00e9".encode("ISO-8859-1")
  record = Object.const_set(name, Struct.new("d\u00e9j\u00e0".encode("ISO-8859-1").to_sym)).new(1)
  first, second = Marshal.load(Marshal.dump([record, record]))
  assert_equal record, first
  assert_same first, second
end

test "a loaded Time keeps the name of its zone when it is moved" do
  bytes = Marshal.dump(Time.at(0, in: "+09:00")).sub(/zone0\z/n, "zoneI\"\bJST\x06:\x06EF".b)
  assert_equal "JST", (Marshal.load(bytes) + 1).zone
end
