# frozen_string_literal: true

# Each operation of bench/core, often enough to be compiled.
require_relative "../bench/core/catalog"
require_relative "../bench/core/inputs"

REPEATS_BY_SIZE = { 10 => 2000, 1000 => 10 }.freeze

def measure = @repeats.times { yield }

REPEATS_BY_SIZE.each do |size, repeats|
  @repeats = repeats
  Catalog::OPERATIONS.each_value { _1.call(size) }
end
