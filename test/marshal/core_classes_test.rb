# frozen_string_literal: true

require_relative "../test_helper"

module Tagged; end
class Parcel; end
Twin = String.clone

def copy_of(object) = Marshal.load(Marshal.dump(object))

test "an exception keeps its details" do
  thrown = copy_of(assert_raises(UncaughtThrowError) { throw :away, 1 })
  assert_equal [:away, 1, "uncaught throw :away"], [thrown.tag, thrown.value, thrown.message]
  assert_equal 2, copy_of(SignalException.new("INT")).signo
  assert_nil copy_of(KeyError.new("no", key: nil)).key
  assert_equal "gone", copy_of(assert_raises(LoadError) { require "gone" }).path
end

test "an exception's variables are written in the order that it got them" do
  assert_match(/mesg.*bt.*receiver.*key/m, Marshal.dump(KeyError.new("no", key: 1, receiver: [])))
end

test "the message of a NameError loads from the form that CRuby gives it" do
  assert_equal "hi", Marshal.load("\x04\bo:\x0ENameError\a:\tmesgu:\x17NameError::message\ahi:\abt0").message
end

test "an exception cannot be its own cause" do
  assert_raises(ArgumentError, /circular cause/) { Marshal.load("\x04\bo:\x0EException\x06:\ncause@\x00") }
end

test "what has no form is refused by name" do
  assert_raises(TypeError, "can't dump IO") { Marshal.dump(STDERR) }
  assert_raises(TypeError, "can't dump MatchData") { Marshal.dump("a".match("a")) }
  [ENV, ARGF, ThreadGroup.new].each { |object| assert_raises(TypeError, /no _dump_data/) { Marshal.dump(object) } }
end

test "a module stays prepended to a singleton class" do
  parcel = Parcel.new.tap { it.singleton_class.prepend(Tagged) }
  assert_same Tagged, copy_of(parcel).singleton_class.ancestors.first
end

test "an instance of a copy of String loads" do
  assert_same Twin, copy_of(Twin.new("a")).class
end

test "a Set's own variables follow it" do
  set = Set[1].tap { it.instance_variable_set(:@note, 2) }
  assert Marshal.dump(set).start_with?("\x04\bIo:\bSet\x06")
  assert_equal 2, copy_of(set).instance_variable_get(:@note)
end

test "the name of a zone is written once" do
  assert_equal 1, Marshal.dump([Time.utc(2000), Time.utc(2001)]).scan("UTC").size
end

test "a Time that holds itself is refused" do
  time = Time.utc(2000).tap { it.instance_variable_set(:@me, it) }
  assert_raises(RuntimeError, /recursive/) { Marshal.dump(time) }
end

test "a regexp from Ruby 1.8 takes an unknown escape for its letter" do
  assert_equal "uh\\d", Marshal.load("\x04\b/\v\\u\\h\\d\x00").source
end
