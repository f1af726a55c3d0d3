# frozen_string_literal: true

require_relative "warm_up"

class Named
  def original = [__method__, __callee__]
  alias other original

  def in_block = [1].map { __method__ }
  def sent = [send(:__method__), Kernel.__callee__]
  def through_the_core = [self].map(&:original)
  %i[first second].each { |name| define_method(name) { __method__ } }

  OUTSIDE = -> { __method__ }
end

test "__method__ and __callee__ name the method that the code is in" do
  named = Named.new
  warm_up do
    assert_equal [%i[original original], %i[original other]], [named.original, named.other]
    assert_equal [[:in_block], %i[sent sent]], [named.in_block, named.sent]
    assert_equal [%i[original original]], named.through_the_core
    assert_equal [:first, :second, nil], [named.first, named.second, Named::OUTSIDE.call]
  end
end
