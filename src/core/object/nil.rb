# frozen_string_literal: true

class NilClass
  def to_a = []
  def to_h = {}
  def to_i = 0
  def to_f = 0.0
  def to_r = 0r
  def to_c = 0i
  def rationalize(_tolerance = nil) = 0r
  def =~(other) = nil
end
