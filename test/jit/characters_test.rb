# frozen_string_literal: true

# Strings of one character, which compiled code compares by their byte, and makes only if it must.
require_relative "warm_up"

def char_at(text, index) = text[index]

def classify(value)
  case value
  when "a", "e" then :vowel
  when "é" then :accented
  when "ab", "" then :other_length
  when nil, 97 then :no_string
  when "\0" then :null
  else :rest
  end
end

def count_marks(text, extra)
  count = 0
  text.each_char do |char|
    count += char.ord if char == "#" || char == "##"
    count += extra
    return [count, char, char.frozen?, char.encoding] if count.is_a?(Float)
  end
  count
end

def change_then_compare(text)
  char = text[0]
  before = char == "a"
  char.setbyte(0, 98)
  middle = char == "b"
  char << "c"
  [before, middle, char == "b", char.ord, char, text]
end

def equal_nil(value) = [value == nil, value != 1] # rubocop:disable Style/NilComparison

test "a character has the encoding of its String, and is new each time" do
  assert_equal("b", warm_up_fully(:char_at) { char_at("abc", 1) })
  first = char_at("abc", 1)
  assert_equal [false, false, Encoding::UTF_8], [first.frozen?, first.equal?(char_at("abc", 1)), first.encoding]
  assert_equal "b#{"x" * 40}", first << ("x" * 40)
  texts = ["abc".b, "abc".encode("US-ASCII"), "abc".encode("UTF-16LE"), "ébc", "a\xFF", "a", +"a" << "b"]
  20.times do
    assert_equal(texts.map { it.chars[1]&.then { |char| [char, char.encoding] } },
                 texts.map { char_at(it, 1)&.then { |char| [char, char.encoding] } })
    assert_equal(["c", nil, "bc", "b"], [-1, 3, 1.., 1.5].map { char_at("abc", it) })
  end
end

test "a case tells one character from all else" do
  warm_up_fully(:classify) { ["a", "ab", nil, "z"].map { classify(it) } }
  values = ["e", "abc"[0], "a".b, "a".dup.force_encoding("UTF-16LE"), "é", "\xE9".b, "", "\0", "b", 97, 97.0, :a,
            Class.new(String).new("e")]
  assert_equal(%i[vowel vowel vowel rest accented rest other_length null rest no_string no_string rest vowel],
               values.map { classify(it) })
end

test "a character that was only compared exists once the code is left" do
  assert_equal(74, warm_up_fully(:count_marks) { count_marks("a#b#", 1) })
  assert_equal [35.5, "#", false, Encoding::UTF_8], count_marks("#a", 0.5)
  assert_equal [38, 0], [count_marks("é#\xFF", 1), count_marks("", 1)]
end

test "a character is changed between two comparisons" do
  assert_equal([true, true, false, 98, "bc", "az"], warm_up_fully(:change_then_compare) { change_then_compare("az") })
end

test "a collection equals nil once that has a conversion" do
  values = [[], {}, "text"]
  assert_equal([[false, true]] * 3, warm_up_fully(:equal_nil) { values.map { equal_nil(it) } })
  NilClass.define_method(:to_ary) { [] }
  NilClass.define_method(:respond_to_missing?) { |name, _| name == :to_hash }
  NilClass.define_method(:==) { |other| equal?(other) || other.is_a?(Enumerable) }
  results = values.map { equal_nil(it) }
  NilClass.remove_method(:to_ary, :respond_to_missing?, :==)
  assert_equal [[true, true], [true, true], [false, true]], results
end
