# frozen_string_literal: true

# Reads the files of the Unicode Character Database. A set of characters is a sorted array of [first, last] pairs.
class Database
  MAX_CODE = 0x10FFFF

  def self.union(*sets)
    sets.flatten(1).sort.each_with_object([]) do |(first, last), merged|
      if merged.empty? || first > merged.last[1] + 1
        merged << [first, last]
      elsif last > merged.last[1]
        merged.last[1] = last
      end
    end
  end

  def self.complement(set)
    edges = [-1, *set.flatten, MAX_CODE + 1]
    edges.each_slice(2).map { |before, after| [before + 1, after - 1] }.select { |first, last| first <= last }
  end

  def self.intersection(left, right) = complement(union(complement(left), complement(right)))

  def initialize(folder)
    @folder = folder
    @sets = {}
  end

  def version = File.foreach("#{@folder}/DerivedAge.txt").first[/\d+\.\d+\.\d+/]

  def rows(file)
    File.foreach("#{@folder}/#{file}", encoding: "UTF-8").filter_map do |line|
      fields = line[/\A[^#]*/].split(";", -1).map(&:strip)
      fields if fields.size > 1
    end
  end

  # The set for each value, from a file of "range ; value" lines.
  def sets(file)
    @sets[file] ||= rows(file).select { |row| row.size == 2 }.group_by(&:last).transform_values do |rows|
      Database.union(rows.map { |range, _| range.split("..").map(&:hex).values_at(0, -1) })
    end
  end
end
