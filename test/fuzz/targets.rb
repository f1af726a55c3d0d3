# frozen_string_literal: true

# Each target has seeds, the errors that bad input may raise, and a check. Any other error is a finding.
module Fuzz
  Target = Struct.new(:seeds, :errors, :check) do
    def try(bytes)
      check.call(bytes.b)
      true
    rescue *errors
      false
    end
  end
  Pair = Struct.new(:left, :right)
  TARGETS = {} # rubocop:disable Style/MutableConstant

  def self.target(name, seeds, *errors, &check) = TARGETS[name] = Target.new(seeds, errors, check)
  def self.same(wanted, actual) = wanted.eql?(actual) || raise("expected #{wanted.inspect}, got #{actual.inspect}")

  # Two texts in one input.
  def self.halves(bytes) = bytes.partition("\0").values_at(0, 2).each { _1.force_encoding(Encoding::UTF_8) }

  # Such a count or width asks for a huge result, which is no fault.
  def self.greedy?(text) = text.b.match?(/\d{6}/)

  target("regexp", ["(?<a>\\w+)@\\k<a>|[^[:digit:]&&\\p{L}]{2,3}?\0ab@ab", "(?i)(a|ß)*+(?<!b)\\b(?(1)c|\\R)$\0aSSc",
                    "\\A(\\((?:[^()]|\\g<1>)*\\))(?~x)\\X\\u{e9}\\K\0(a(b))eé"],
         RegexpError, ArgumentError, EncodingError, SystemStackError) do |bytes|
    source, text = halves(bytes)
    regexp = Regexp.new(source, timeout: 0.05)
    same(regexp.match?(text), !regexp.match(text)&.to_a.nil?)
    text.rindex(regexp)
  end

  target("marshal", [[1, -300, 2**70, 1.5, "é", :a, :a, nil], { a: 1..2, "b" => /x/i }, Pair.new(Pair, Time.utc(2020)),
                     [3r, 1i, Set[1], RuntimeError.new("x"), Hash.new(5)],
                     Object.new.extend(Comparable)].map { Marshal.dump(_1) },
         StandardError, NoMemoryError, SystemStackError) do |bytes|
    Marshal.dump(Marshal.load(bytes)) # rubocop:disable Security/MarshalLoad
  end

  # p and P follow addresses.
  target("pack", ["C2 n N* \0abcdefghij", "a3 Z* x X2 @1 U w\0ab\0é", "m0 M u b8 H*\0YWJj",
                  "s>l<q!e G #x\nj\0#{"1" * 40}"],
         ArgumentError, RangeError, TypeError) do |bytes|
    template, data = halves(bytes)
    data.unpack(template).pack(template) unless greedy?(template) || template.b.match?(/p/i)
  end

  target("sprintf", ["%-8s|%+05d|%#x|%.3e|%c", "%2$*1$.4b %3$a %4$g %%", "%<a>5.1f %{b}", "% #o %p %.20f"],
         ArgumentError, TypeError, KeyError, RangeError, EncodingError, FloatDomainError) do |bytes|
    template, = halves(bytes)
    values = bytes.match?(/[<{]/) ? [{ a: 1.25, b: "é" }] : [7, -2**70, 2.5, 1r / 3, 0x3042, "é"]
    format(template, *values) unless greedy?(template)
  end

  target("strftime", ["%Y-%m-%d %H:%M:%S.%3N %:z", "%^a %#b %-5e %_10j %EY %Od %s %::z %10c %G %V %%"],
         ArgumentError, Errno::ERANGE) do |bytes|
    times = [Time.at(0.5r, in: "-03:30"), Time.utc(-12_345_678_901, 12, 31)]
    times.each { _1.strftime(halves(bytes)[0]) } unless greedy?(bytes)
  end

  target("numbers", %w[-0x1_f 0b101 1_000.5e-3 0x1.8p3 22/7 1.5@2 3+4/5i 99999999999999999999999], FloatDomainError,
         ZeroDivisionError) do |bytes|
    same(bytes.to_f, bytes.to_f.to_s.to_f) if bytes.to_f.finite?
    [2, 10, 36].each { same(bytes.to_i(_1), Integer(bytes.to_i(_1).to_s(_1), _1)) }
    next if bytes.match?(/e[-+]?[\d_]{5}/i)

    %i[Integer Float Rational Complex].each { Kernel.send(_1, bytes, exception: false) }
  end

  target("transcode", ["UTF-8 UTF-16LE\0é語😀", "EUC-JP Shift_JIS\0\xA4\xA2a", "UTF-32 ISO-8859-1\0\0\0\xFE\xFF\0\0\0a",
                       "ISO-2022-JP UTF-8\0\e$B$\"\e(B", "CESU-8 Windows-1252\0\xED\xA0\xBD\xED\xB8\x80"],
         ArgumentError, EncodingError) do |bytes|
    names, text = halves(bytes)
    from, to = names.split
    text.force_encoding(from || "UTF-8").scrub.inspect
    text.encode(to || "UTF-16BE", invalid: :replace, undef: :replace, universal_newline: true)
    text.encode(to || "UTF-16BE")
  end

  target("ripper", ["def a(b, *c, d: 1) = b&.e(c) { |f| \"\#{f} \#@g\" }\n",
                    "x = <<~A + %w[b c].d\n  \#{1}\nA\n=begin\n=end\n",
                    "case a\nin [1, *b] | {c:} if d then ->(e) { /f/ =~ ?g }\nelse class H < I; end\nend # j\n__END__"],
         ArgumentError, SystemStackError) do |bytes|
    require "ripper"
    source = bytes.force_encoding(Encoding::UTF_8)
    Ripper.sexp(source)
    Ripper.lex(source)
  end

  LOADED = "unused = { a: 1, a: 2 }\nFuzz.sums << [#{(1..60).to_a.join(", ")}].sum".freeze

  def self.sums = @sums ||= []
  def self.check_loading(path) = same([true, [1830]], [load(path), sums.shift(2)])

  # The input takes the place of a file's entry in the bytecode cache, and then of an .rbc file, whose header is given
  # the right checksums so that the rest of it is read.
  def self.add_bytecode_target(folder, cache)
    require "shinku/compiler"
    File.write(path = "#{folder}/loaded.rb", LOADED)
    known = Dir.glob("#{cache}/*")
    check_loading(path)
    entry, = Dir.glob("#{cache}/*") - known
    seeds = [File.binread(entry), Shinku::Compiler.compiled_file(LOADED, path, "")]
    target("bytecode", seeds, LoadError, SyntaxError) do |bytes|
      File.binwrite(entry, bytes)
      check_loading(path)
      next unless bytes.start_with?("\x89RBC".b) && bytes.size >= 64

      bytes[56, 8] = xxh3(bytes[64..])
      bytes[16, 8] = xxh3(bytes[24, 40])
      File.binwrite("#{path}c", bytes)
      check_loading("#{path}c")
    end
    add_training_target(path)
  end

  # The input takes the place of the native code in an .rbc file, which must run whatever that is.
  def self.add_training_target(path)
    system(RbConfig.ruby, "--train=#{path}.training", "-e", "1000.times { _1.to_s }", exception: true)
    target("training", [File.binread("#{path}.training")]) do |bytes|
      File.binwrite("#{path}c", Shinku::Compiler.compiled_file(LOADED, path, bytes))
      check_loading("#{path}c")
    end
  end
end
