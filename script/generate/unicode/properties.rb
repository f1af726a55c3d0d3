# frozen_string_literal: true

# Every name that \p{...} accepts, and the classes of characters that grapheme clusters are made of. A set of characters
# is a sorted array of [first, last] pairs.
class Properties
  GRAPHEME_BREAKS = %w[cr lf control extend zwj regional_indicator prepend spacing_mark l v t lv lvt].freeze

  def initialize(library)
    tables = Hash.new { |known, name| known[name] = library.words(name).drop(1).each_slice(2).to_a }
    names = library.constants_in("unicode/UnicodeCodeRange").each_cons(2).select { |_, table| table in /\ACR_/ }
    @sets = names.select { |name, _| name.is_a?(String) && name != "newline" }.to_h do |name, table|
      [table.start_with?("CR_InCB_") ? name.sub("incb", "incb=") : name, tables[table]]
    end
  end

  def to_h = @sets
  def [](name) = @sets.fetch(name.downcase.delete("_"))
  def version = "#{@sets.keys.filter_map { _1[/\Aage=(.*)/, 1] }.max_by(&:to_f)}.0"

  # Sets that share no character, by the name of their GraphemeClass.
  def grapheme_classes
    classes = GRAPHEME_BREAKS.to_h { [_1, self["Grapheme_Cluster_Break=#{_1}"]] }
    linkers = self["InCB=Linker"]
    conjunct_extenders = codes(self["InCB=Extend"]) - codes(classes["zwj"])
    classes.merge("extend" => intervals(codes(classes["extend"]) - codes(linkers) - conjunct_extenders),
                  "conjunct_extend" => intervals(conjunct_extenders), "linker" => linkers,
                  "consonant" => self["InCB=Consonant"], "pictographic" => self["Extended_Pictographic"])
  end

  private

  def codes(set) = set.flat_map { |first, last| [*first..last] }
  def intervals(codes) = codes.slice_when { |code, following| following > code + 1 }.map { _1.values_at(0, -1) }
end
