# frozen_string_literal: true

require_relative "database"

# Every name that \p{...} accepts, and the classes of characters that grapheme clusters are made of.
class Properties
  ASCII_SYMBOLS = "$+<=>^`|~".codepoints.map { |code| [code, code] }
  CONJUNCT_SCRIPTS = %w[Bengali Devanagari Gujarati Malayalam Oriya Telugu].freeze

  def self.key(name) = name.downcase.delete(" _-")

  def initialize(database)
    @database = database
    @sets = {}
    add_categories
    add_binary_properties_and_scripts
    add_prefixed_properties
    add_posix_classes
    add_aliases
  end

  def to_h = @sets
  def [](name) = @sets.fetch(Properties.key(name))

  # Sets that share no character, by the name of their GraphemeClass.
  def grapheme_classes
    classes = grapheme_breaks.transform_keys { |name| name.gsub(/([a-z])([A-Z])/, '\1_\2').downcase }
    syllables = @database.sets("IndicSyllabicCategory.txt")
    linkers = Database.intersection(syllables["Virama"], union(*CONJUNCT_SCRIPTS))
    classes.merge("extend" => Database.intersection(classes["extend"], Database.complement(linkers)),
                  "linker" => linkers,
                  "consonant" => Database.intersection(syllables["Consonant"], union(*CONJUNCT_SCRIPTS)),
                  "pictographic" => self["Extended_Pictographic"])
  end

  private

  def add(name, set) = @sets[Properties.key(name)] = set
  def union(*names) = Database.union(*names.map { |name| name.is_a?(String) ? self[name] : name })
  def all_but(*names) = Database.complement(union(*names))
  def grapheme_breaks = @database.sets("auxiliary/GraphemeBreakProperty.txt")

  def add_categories
    categories = @database.sets("extracted/DerivedGeneralCategory.txt")
    categories.each { |name, set| add(name, set) }
    categories.keys.group_by { |name| name[0] }.each { |letter, names| add(letter, union(*names)) }
    add("LC", union("Lu", "Ll", "Lt"))
    add("Any", all_but)
    add("Assigned", all_but("Cn"))
  end

  def add_binary_properties_and_scripts
    %w[PropList.txt DerivedCoreProperties.txt emoji/emoji-data.txt Scripts.txt].each do |file|
      @database.sets(file).each { |name, set| add(name, set) }
    end
    add("Unknown", all_but(*@database.sets("Scripts.txt").values))
  end

  def add_prefixed_properties
    blocks = @database.sets("Blocks.txt")
    blocks.each { |name, set| add("In#{name}", set) }
    add("InNoBlock", all_but(*blocks.values))
    grapheme_breaks.each { |name, set| add("GraphemeClusterBreak=#{name}", set) }
    ages = @database.sets("DerivedAge.txt").sort_by { |age, _| age.to_f }
    ages.inject([]) { |older, (age, set)| add("Age=#{age}", union(older, set)) }
  end

  def add_posix_classes
    { "Alpha" => "Alphabetic", "Upper" => "Uppercase", "Lower" => "Lowercase", "Space" => "White_Space",
      "Digit" => "Nd", "Cntrl" => "Cc", "Punct" => "P", "XDigit" => "ASCII_Hex_Digit" }.each do |name, property|
      add(name, self[property])
    end
    add("ASCII", [[0, 0x7F]])
    add("Alnum", union("Alpha", "Digit"))
    add("Blank", union("Zs", [[9, 9]]))
    add("Graph", all_but("Space", "Cc", "Cn", "Cs"))
    add("Print", union("Graph", "Zs"))
    add("Word", union("Alnum", "M", "Pc", "Join_Control"))
    add("XPosixPunct", union("P", ASCII_SYMBOLS))
  end

  def add_aliases
    values = @database.rows("PropertyValueAliases.txt").filter_map { |kind, *names| names if %w[gc sc].include?(kind) }
    (values + @database.rows("PropertyAliases.txt").select { |names| @sets[Properties.key(names[1])] }).each do |names|
      keys = names.map { |name| Properties.key(name) }
      set = @sets.values_at(*keys).compact.first
      keys.each { |key| @sets[key] ||= set } if set
    end
  end
end
