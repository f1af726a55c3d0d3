# frozen_string_literal: true

# The methods that a Symbol borrows from its text.
class Symbol
  include Comparable

  class << self
    undef_method :new
  end

  def [](selector, count = Primitive.undefined) = Primitive.string_slice(Primitive.symbol_text(self), selector, count)
  alias slice []

  def =~(other) = Primitive.symbol_text(self) =~ other
  def match(...) = Primitive.symbol_text(self).match(...)
  def match?(...) = Primitive.symbol_text(self).match?(...)
  def start_with?(...) = Primitive.symbol_text(self).start_with?(...)
  def end_with?(...) = Primitive.symbol_text(self).end_with?(...)

  def casecmp(other)
    Primitive.string_casecmp(Primitive.symbol_text(self), Primitive.symbol_text(other)) if Symbol === other
  end

  def casecmp?(other)
    Primitive.string_casecmp?(Primitive.symbol_text(self), Primitive.symbol_text(other)) if Symbol === other
  end
end
