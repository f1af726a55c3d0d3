# frozen_string_literal: true

class NilClass
  def to_a = []
  def to_h = {}
  def to_i = 0
  def to_f = 0.0
  def =~(other) = nil
end
