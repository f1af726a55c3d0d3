# frozen_string_literal: true

require_relative "../test_helper"

test "the same text gives the same Symbol" do
  assert_same :abc, "abc".b.to_sym
  assert_equal [Encoding::US_ASCII, Encoding::UTF_8], [:abc.encoding, :é.encoding]
  refute "é".b.to_sym == :é
  assert_raises(EncodingError) { "\xFF".to_sym }
end

test "name is one frozen String, and to_s a fresh one" do
  assert_same :abc.name, :abc.name
  assert :abc.name.frozen?
  text = :a_name_too_long_to_lie_inline.to_s
  text.setbyte(0, 65)
  assert_equal "a_name_too_long_to_lie_inline", :a_name_too_long_to_lie_inline.to_s
end

test "inspect quotes only what needs it" do
  %w[a a? a! a= A @a @@a $a $1 $-w $~ + <=> []= ! é].each { |text| assert_equal ":#{text}", text.to_sym.inspect }
  ["", "a b", "1a", "a?=", "@1", "@a?", "$", "$01", "&&", "="].each { |text|
    assert_equal ":\"#{text}\"", text.to_sym.inspect
  }
end

test "a Symbol answers as its text does" do
  assert_equal [2, "b", :AB, :ac, true, true],
               [:éb.size, :ab[1], :ab.upcase, :ab.succ, :ab.start_with?("a"), :"".empty?]
  assert_equal [-1, nil, 0, nil], [:a <=> :b, :a <=> "a", :a.casecmp(:A), :a.casecmp("a")]
  assert_equal [1, "b"], [:ab =~ /b/, Regexp.last_match(0)]
end

test "to_proc calls the method" do
  assert_equal 3, :+.to_proc.call(1, 2)
  assert :+.to_proc.lambda?
end

test "there is no other way to make one" do
  assert_raises(NoMethodError) { Symbol.new }
  assert_raises(TypeError) { Symbol.allocate }
end
