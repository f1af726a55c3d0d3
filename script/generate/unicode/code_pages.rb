# frozen_string_literal: true

# The types that Ruby gives to the upper halves of code pages, which often are not Unicode's.
module CodePages
  # By EncodingId, the class of JCodings that has its table. The others have no types there.
  CLASSES = {
    **[*1..11, *13..16].to_h { ["iso_8859_#{_1}", "ISO8859_#{_1}"] },
    **[*1250..1254, 1257].to_h { ["windows_#{_1}", "Windows_#{_1}"] },
    "koi8_r" => "KOI8R", "koi8_u" => "KOI8U", "windows_1255" => "ISO8859_8", "windows_1256" => "ISO8859_6",
    "tis_620" => "ISO8859_11", "windows_874" => "ISO8859_11"
  }.freeze
  BITS = %w[newline alpha blank cntrl digit graph lower print punct space upper xdigit word alnum ascii].freeze

  # The bits of each byte are for these types, in order.
  def self.rows(library, type_names)
    CLASSES.map do |id, name|
      # The class first fills an array, from pairs of an index and a value.
      table = library.constants_in("specific/#{name}Encoding")[1, 512].each_slice(2).map(&:last)
      # JCodings takes the dot above for a letter, and Ruby for a sign.
      table[0xFF] = table[0xD7] if id == "windows_1250"
      types = table.drop(0x80).map { |bits| type_names.each_with_index.sum { bits[BITS.index(_1)] << _2 } }
      ["EncodingId::#{id}", "{#{types.join(",")}}"]
    end
  end
end
