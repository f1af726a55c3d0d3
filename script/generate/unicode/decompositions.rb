# frozen_string_literal: true

# What normalization needs of each character, as rows of the tables in src/text/unicode_tables.h.
class Decompositions
  attr_reader :codes, :rows, :compositions

  def initialize(database)
    @excluded = database.sets("DerivedNormalizationProps.txt").fetch("Full_Composition_Exclusion")
    @codes = []
    @rows = []
    @compositions = []
    database.rows("UnicodeData.txt").each { |row| add(row[0].hex, row[3].to_i, row[5]) }
    @compositions.sort!
  end

  private

  def add(code, combining_class, mapping)
    return if combining_class.zero? && mapping.empty?

    compatibility = mapping.start_with?("<")
    parts = mapping.sub(/<.*>/, "").split.map(&:hex)
    @rows << [code, @codes.size, parts.size, combining_class, compatibility]
    @codes.concat(parts)
    @compositions << [*parts, code] if parts.size == 2 && !compatibility && !excluded?(code)
  end

  def excluded?(code) = @excluded.any? { |first, last| code.between?(first, last) }
end
