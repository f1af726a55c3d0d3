# frozen_string_literal: true

# The full mappings that hold in every language and context.
#
# JCodings lists what each character folds to, and what folds to each. Flags say which case the other side is in, or
# point into a list of the mappings that folding does not show.
class CaseMappings
  UPPER = 1 << 13
  LOWER = 1 << 14
  TITLE = 1 << 15
  SPECIAL_UPPER = 1 << 16
  SPECIAL_LOWER = 1 << 17
  IS_TITLE = 1 << 23
  DOTLESS_I = 0x131

  def initialize(library)
    @lower, @upper, @title, @fold = Array.new(4) { {} }
    @specials = library.words("CaseMappingSpecials")
    each_row(library.words("CaseUnfold_11") + library.words("CaseUnfold_11_Locale")) { add_unfolding(_1, _2, _3) }
    each_row(library.words("CaseFold")) { add_folding(_1, _2, _3) }
    @upper[DOTLESS_I] = @title[DOTLESS_I] = ["I".ord] # Only in Turkish does anything fold to it.
  end

  # Each is a sorted list of [code, codes], in the order of `enum class Case`.
  def to_a = [@lower, @upper, @title, @fold].map { |table| table.reject { |code, codes| codes == [code] }.sort }

  private

  def each_row(words)
    until words.empty?
      code, flags = words.shift(2)
      yield code, flags, words.shift(flags & 7)
    end
  end

  def add_unfolding(code, flags, codes)
    @lower[code] = codes.first(1) if flags.anybits?(LOWER)
    @upper[code] = codes.first(1) if flags.anybits?(UPPER)
    @title[code] = flags.anybits?(TITLE) ? [codes[1]] : @upper[code] if flags.anybits?(UPPER) && flags.nobits?(IS_TITLE)
  end

  def add_folding(code, flags, codes)
    _swapped, title, lower, upper = special_mappings(flags)
    @fold[code] = codes
    @lower[code] = lower || (flags.anybits?(LOWER) ? codes : [code])
    @upper[code] = upper || (flags.anybits?(UPPER) ? codes : [code])
    @title[code] = flags.anybits?(IS_TITLE) ? [code] : title || @upper[code]
  end

  # The first word of each has its length in the highest bits.
  def special_mappings(flags)
    index = (flags >> 3) & 0x3FF
    [IS_TITLE, TITLE, SPECIAL_LOWER, SPECIAL_UPPER].map do |flag|
      next if flags.nobits?(flag)

      codes = @specials[index, @specials[index] >> 25]
      index += codes.size
      codes.map { _1 & 0x1FFFFFF }
    end
  end
end
