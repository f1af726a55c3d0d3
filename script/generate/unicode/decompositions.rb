# frozen_string_literal: true

# What normalization needs of each character, as rows of the tables in src/text/unicode_tables.h.
class Decompositions
  attr_reader :codes, :rows, :compositions

  def initialize(library)
    @source = library.normalization_tables
    classes = table("class_table", &:to_i)
    canonical, compatible, composed = %w[DECOMPOSITION KOMPATIBLE COMPOSITION].map do |name|
      table("#{name}_TABLE") { codes_of(_1) }
    end
    @compositions = composed.map { |pair, code| pair + code }.sort
    @codes = []
    @rows = (classes.keys | canonical.keys | compatible.keys).sort.map do |key|
      parts = canonical[key] || compatible.fetch(key, [])
      @codes.concat(parts)
      [*key, @codes.size - parts.size, parts.size, classes.fetch(key, 0), !canonical.key?(key)]
    end
  end

  private

  def codes_of(literal) = literal.undump.codepoints

  def table(name)
    @source[/^  #{name} = \{$(.*?)^  \}/m, 1].scan(/^ +(".+?")=>(.+),$/).to_h do |key, value|
      [codes_of(key), yield(value)]
    end
  end
end
