# frozen_string_literal: true

# Usage: text_report.rb PATTERN PROPERTY...
# What script/compare-text runs on each Ruby. It dumps a name and some lines for each subject that matches.
PATTERN = Regexp.new(ARGV.shift)
CODES = [*0..0xD7FF, *0xE000..0x10FFFF].freeze
CHARACTERS = CODES.pack("U*").freeze
# The line's number is the code point.
LINES = (0..0x10FFFF).flat_map { [_1 == 10 || _1.between?(0xD800, 0xDFFF) ? 0 : _1, 10] }.pack("U*").freeze
CONVERTED = Encoding.list.select { Encoding::Converter.new("UTF-8", _1) rescue false } # rubocop:disable Style/RescueModifier
CLASSES = %w[alnum alpha blank cntrl digit graph lower print punct space upper word xdigit].freeze
CASE_CHANGES = [[:upcase], [:downcase], [:capitalize], [:swapcase], %i[downcase fold], %i[upcase turkic],
                %i[downcase turkic], %i[capitalize turkic], %i[swapcase turkic]].freeze

def report(subject)
  return unless PATTERN.match?(subject)

  srand(1)
  $stdout.write(Marshal.dump([subject, Array(yield).map(&:b).join("\n")]))
end

def outcome
  yield.inspect
rescue EncodingError, ArgumentError, RegexpError => e
  e.inspect
end

def runs_of(set) = outcome { CHARACTERS.scan(/#{set}+/).map { [_1.ord, _1.bytesize] } }
def cases_of(text) = [text, *CASE_CHANGES.map { text.send(*_1) }]
def product(*choices) = choices.map(&:to_a).then { |first, *rest| first.product(*rest) }.map { _1.pack("C*") }

# All that might be characters.
def sequences(encoding)
  high = 0xA0..0xFF
  all = product(0..0xFF)
  all += product(0x80..0xFF, 0..0xFF) if multibyte?(encoding)
  all += product([0x8F, 0x90, 0x92, 0xE0, 0xED], high, high) if encoding.name.match?(/euc|51932|stateless|mule|cesu/i)
  all += product(0x81..0xFE, 0x30..0x39, 0x81..0xFE, 0x30..0x39) if encoding == Encoding::GB18030
  all.each { _1.force_encoding(encoding) }
end

def multibyte?(encoding)
  ["\xA4\xA2", "\x90\xA4\xA2", "\x90\x90", "é"].any? { _1.dup.force_encoding(encoding).size == 1 }
end

def all_text_in(encoding)
  return LINES if encoding.name.start_with?("UTF8")
  return LINES.encode(encoding) if encoding.name.match?(/UTF|CESU/)

  text = sequences(encoding).map(&:b).join("\n\n")
  pairs = product(0x21..0x7E, 0x21..0x7E)
  encoding.dummy? ? text + %w[$@ $B (I].product(pairs).map { "\e#{_1}#{_2}\e(B\n" }.join : text
end

# Mostly well-formed, and damaged here and there.
def random_text(encoding, faults)
  text = Array.new(rand(6)) do
    "a\r\n<\"éか\u3099ｶﾊﾞﾟ①語\u{E63E}😀\e".chars.sample
  end.join.encode(encoding, undef: :replace, invalid: :replace).b
  odd = ["\e(I", "\e$@", "\e(", "\x0E", "\x0F", "\xD8", "\xDC", "\0", "\x8F", "\xED\xA0"]
  faults.times { text[rand(text.size + 1), rand(2)] = rand(2).zero? ? rand(256).chr.b : odd.sample.b }
  text
end

# What a program sees of a conversion in pieces. CRuby loses part of a character that is split and stays as it is.
def trace(source, destination)
  options = [{}, {}, { invalid: :replace, undef: :replace }, { universal_newline: true }, { xml: :attr }].sample
  options = {} if destination == Encoding::CESU_8
  converter = Encoding::Converter.new(source, destination, **options)
  stays = Encoding::Converter.search_convpath(source, destination).first.all? { _1.name.match?(/UTF-?8|CESU/) }
  text = random_text(source, stays ? 0 : rand(3))
  piece_sizes = Array.new(text.size + 1) { stays ? text.size : rand(1..6) }
  events = [source.name, destination.name, options, text.dup]
  input = "".b
  until events.last == :finished
    input << text.slice!(0, piece_sizes.shift || 0)
    output = "".b
    status = converter.primitive_convert(input, output, nil, 1000, partial_input: !text.empty?)
    events << input.bytesize unless events.include?(:invalid_byte_sequence) # Then CRuby's steps get out of step.
    events.push(output.b, converter.primitive_errinfo.drop(1).compact, *converter.last_error&.message, status)
  end
  events.inspect
end

report("routes") { Encoding.list.product(Encoding.list).map { |ends| outcome { Encoding::Converter.search_convpath(*ends) } } }

CONVERTED.each do |encoding|
  lenient = { invalid: :replace, undef: :replace }
  report("to #{encoding}") { LINES.encode(encoding, **lenient) }
  report("in pieces #{encoding}") do
    Array.new(300) { trace(*[encoding, ([CONVERTED.sample, Encoding::UTF_8, Encoding::UTF_8] - [encoding]).sample].shuffle) }
  end
  neighbours = CONVERTED.select { _1 != encoding && Encoding::Converter.search_convpath(encoding, _1).one? }
  (neighbours | [Encoding::UTF_8]).each do |target|
    report("from #{encoding} to #{target}") do
      all_text_in(encoding).encode(target, encoding, **lenient, replace: "<>")
    end
  end
end

report("marks in UTF8-MAC") do
  marks = CHARACTERS[0, 0x3100].scan(/[\p{M}\u1161\u11A8]/)
  "#{CHARACTERS[0x20, 0x3100]}\uFB49\uAC00".chars.map do |base|
    marks.map do
      base + _1
    end.join.encode("UTF-8", "UTF8-MAC")
  end
end

Encoding.list.select { _1.ascii_compatible? && !_1.name.match?(/UTF|CESU/) }.each do |encoding|
  report("characters of #{encoding}") { sequences(encoding).map { "#{_1.b.dump} #{_1.valid_encoding?} #{_1.size}" } }
  # CRuby prints a tab in Windows-1251 alone, and has Turkish letters in Windows-1257 where that has others.
  slips = { Encoding::Windows_1251 => ["\t"], Encoding::Windows_1257 => %w[I i] }.fetch(encoding, [])
  characters = -> { sequences(encoding).select { _1.valid_encoding? && _1.size == 1 }.first(60_000) - slips }
  report("classes of #{encoding}") do
    patterns = CLASSES.to_h { [_1, Regexp.new("[[:#{_1}:]]".encode(encoding), Regexp::FIXEDENCODING)] }
    characters.call.map { |text| "#{text.b.dump} #{patterns.select { _2.match?(text) }.keys.join(" ")}" }
  end
  report("case in #{encoding}") { characters.call.map { |text| cases_of(text).map(&:b).inspect } }
  next unless multibyte?(encoding) # CRuby's tables for code pages have slips: some letters do not match themselves.

  report("ignoring case in #{encoding}") do
    letters = characters.call.first(256 * 6)
    all = letters.join
    letters.map { [_1, *all.scan(Regexp.new(Regexp.quote(_1), Regexp::IGNORECASE))].map(&:b).inspect }
  end
end

ARGV.each { |name| report("property #{name}") { runs_of("\\p{#{name}}") } }
CLASSES.each { |name| report("class #{name}") { runs_of("[[:#{name}:]]") } }
CASE_CHANGES.each { |change| report("case #{change.join(" ")}") { LINES.lines.map { _1.chomp("\n").send(*change) } } }
report("inspect") { LINES.inspect.gsub("\\n", "\n") }
%i[nfc nfd nfkc nfkd].each do |form|
  report("normalization #{form}") { (LINES + LINES.unicode_normalize(:nfd)).unicode_normalize(form) }
end
# CRuby does not sort the marks around three Tibetan vowels, which decompose into marks.
report("combining classes") do
  marks = CHARACTERS.scan(/[\p{M}&&[^\u0F73\u0F75\u0F81]]/)
  marks.map { "a\u0345#{_1}\u0334\u0316\u0301#{_1}".unicode_normalize(:nfd) }
end
report("grapheme clusters") do
  CHARACTERS.scan(/[^\p{Cn}\p{Co}\p{Han}]|\p{Extended_Pictographic}/).map do |it|
    text = "a#{it}#{it}a\u0915\u094D#{it}\u0915#{it}\u0915\u{1F600}\u200D#{it}\u1100#{it}\u11A8#{it}\u1161"
    "#{it.ord.to_s(16)} #{text.grapheme_clusters.map(&:size).join}"
  end
end
