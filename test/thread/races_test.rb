# frozen_string_literal: true

# Threads race on shared collections. A race may give a surprising value, but it must not crash, and a single change
# must lose nothing. SEED and ROUNDS in the environment vary and lengthen it.
require_relative "../test_helper"

$VERBOSE = nil # Random text makes odd patterns.
SEED = Integer(ENV.fetch("SEED", 1))
ROUNDS = Integer(ENV.fetch("ROUNDS", 4000))
TEXTS = ["", "a", " ab\n", "é", "日本語", "\xFF", "\xE3\x81", "a-z", "9", "%d %s", "x" * 300, "añ\n" * 90].freeze

def in_threads(count = 4, &) = Array.new(count) { |index| Thread.new(index, &) }.map(&:value)

# Each thread runs operations at random. Whatever they raise is fine, short of an error of the runtime's own.
def race(shared, operations, trim:)
  in_threads do |index|
    random = Random.new((SEED * 100) + index)
    ROUNDS.times do
      operations.sample(random:).call(shared, random)
      trim.call(shared)
    rescue StandardError => e
      raise if NameError === e
    end
  end
end

def text(random) = TEXTS.sample(random:)
def place(random) = random.rand(-300..300)

STRING_CHANGES = [
  ->(s, r) { s << text(r) }, ->(s, r) { s.replace(text(r)) }, ->(s, r) { s.prepend(text(r)) }, ->(s, _) { s << s },
  ->(s, r) { s[place(r), 3] = text(r) }, ->(s, r) { s.insert(place(r), text(r)) }, ->(s, _) { s.clear },
  ->(s, r) { s.setbyte(place(r), r.rand(256)) }, ->(s, r) { s.slice!(place(r), 200) }, ->(s, _) { s.chop! },
  ->(s, r) { s.bytesplice(0, 2, text(r)) }, ->(s, r) { s.append_as_bytes(s, r.rand(256)) }, ->(s, _) { s.strip! },
  ->(s, r) { s.force_encoding(%w[UTF-8 UTF-8 UTF-8 BINARY UTF-16LE Shift_JIS].sample(random: r)) },
  ->(s, _) { s.upcase! }, ->(s, _) { s.reverse! }, ->(s, r) { s.tr!("a-zé", text(r)) }, ->(s, _) { s.succ! },
  ->(s, _) { s.gsub!(/\w/) { "#{it}." } }, ->(s, _) { s.sub!("a", s) }, ->(s, _) { s.scrub! }, ->(s, _) { s.squeeze! },
  ->(s, _) { [1, "a"].pack("NA9X2", buffer: s) }
].freeze

STRING_READS = [
  *%i[length chars bytes codepoints lines grapheme_clusters reverse upcase swapcase strip chomp chop succ inspect dump
      undump split scrub hash to_sym to_i to_f to_r to_c sum ord b -@ unicode_normalize].map do |name|
    ->(s, _) { s.send(name) }
  end,
  *%i[+ <=> == casecmp casecmp? include? index rindex byteindex byterindex partition rpartition start_with? end_with?
      split scan count delete delete_prefix delete_suffix chomp lines match? unpack % []].flat_map do |name|
    [->(s, _) { s.send(name, s) }, ->(s, r) { s.send(name, text(r)) }, ->(s, r) { text(r).send(name, s) }]
  end,
  ->(s, r) { s[place(r)] }, ->(s, r) { s[place(r)..place(r)] }, ->(s, r) { s.byteslice(place(r), 150) },
  ->(s, r) { s.center(r.rand(400), s) }, ->(s, _) { s * 3 }, ->(s, _) { s.tr(s, s) }, ->(s, _) { "#{s}-#{s}" },
  ->(s, r) { s.index(/(?<=.)\b\p{L}+$/i, place(r)) }, ->(s, r) { s.rindex(/[^a]./, place(r)) },
  ->(s, _) { s.gsub(/(.)\1/, s[0, 5] || "") }, ->(s, _) { s.match(/(.+)\n/)&.post_match }, ->(s, _) { s.split(//) },
  ->(s, _) { s.encode("UTF-16BE", invalid: :replace) }, ->(s, _) { s.unpack("Z*X3mU*") }, ->(s, _) { Regexp.quote(s) },
  ->(s, _) { [s, s, s].pack("mH*u") }, ->(s, _) { format("%-9.4s%p", s, s) }, ->(s, _) { [s, s].join(s) },
  ->(s, _) { Marshal.load(Marshal.dump(s)) }, ->(s, _) { { s => 1 }[s] }, ->(s, _) { [s, "b", s].sort },
  ->(s, _) { Integer(s) }, ->(s, _) { s.each_char(&:ord) }
].freeze

def elements(random) = Array.new([1, 5, 200].sample(random:)) { [it, it.to_s, it * 0.5, [it], nil].sample(random:) }

ARRAY_OPERATIONS = [
  *%i[pop shift clear compact! flatten! reverse! rotate! uniq! sort! shuffle! dup reverse rotate compact flatten uniq
      sort min max sum hash inspect join transpose sample last tally].map { |name| ->(a, _) { a.send(name) } },
  *%i[pop shift first last take drop delete_at slice! delete index rindex rotate fetch sample push unshift
      fill].map { |name| ->(a, r) { a.send(name, r.rand(200)) } },
  *%i[concat replace + - & | == <=> eql? zip].flat_map do |name|
    [->(a, r) { a.send(name, elements(r)) }, ->(a, _) { a.send(name, a) }]
  end,
  ->(a, r) { a[place(r)] = r.rand.to_s }, ->(a, r) { a[place(r), 9] = elements(r) },
  ->(a, r) { a[place(r)..]&.push(1) },
  ->(a, r) { a.insert(place(r), "new") }, ->(a, r) { a.slice!(place(r)..place(r)) }, ->(a, _) { a * 2 },
  ->(a, r) { a.values_at(place(r)..place(r), 3) }, ->(a, _) { a.map!(&:itself) }, ->(a, _) { a.reject!(&:nil?) },
  ->(a, _) { a.sort_by(&:to_s) }, ->(a, _) { a.pack("C*") }, ->(a, _) { Marshal.dump(a) }, ->(a, _) { [*a, *a] },
  ->(a, _) { proc { |first, *rest, last| [first, rest, last] }.call(a) }
].freeze

def key(random) = random.rand(60).then { [it, it.to_s, [it]].sample(random:) }

HASH_OPERATIONS = [
  *%i[shift clear compact! rehash dup keys values to_a invert compact hash inspect flatten].map do |name|
    ->(h, _) { h.send(name) }
  end,
  *%i[[] key? delete assoc key value? except slice dig].map { |name| ->(h, r) { h.send(name, key(r)) } },
  *%i[merge update replace == <=].flat_map do |name|
    [->(h, r) { h.send(name, Array.new(20) { [key(r), nil] }.to_h) }, ->(h, _) { {}.send(name, h) }]
  end,
  *Array.new(20) { ->(h, r) { h[key(r)] = key(r) } },
  ->(h, _) { h.transform_values!(&:itself) }, ->(h, _) { h.delete_if { |_, value| value.nil? } },
  ->(h, _) { Marshal.dump(h) }, ->(h, _) { { **h } }, ->(h, _) { h.to_set.flatten }
].freeze

test "a String survives any race, and still knows what it holds" do
  string = +""
  race(string, (STRING_CHANGES * 6) + STRING_READS, trim: -> { it.clear if it.bytesize > 1500 })
  fresh = string.bytes.pack("C*").force_encoding(string.encoding)
  assert_equal [fresh.valid_encoding?, fresh.ascii_only?], [string.valid_encoding?, string.ascii_only?]
end

test "an Array survives any race" do
  array = []
  race(array, ARRAY_OPERATIONS, trim: -> { it.slice!(300..) if it.size > 600 })
  GC.start
  assert_equal [], array.map(&:class) - [Integer, String, Float, Array, NilClass]
end

test "a Hash survives any race, and can find all that it holds" do
  hash = {}
  race(hash, HASH_OPERATIONS, trim: :itself.to_proc)
  assert_equal hash.size, hash.keys.uniq.count { hash.key?(it) }
end

test "what is added to an Array is taken out exactly once" do
  array = []
  adders = [->(n) { array << n }, ->(n) { array.unshift(n) }, ->(n) { array.concat([n]) },
            ->(n) { array.insert(-1, n) },
            ->(n) { array[0, 0] = [n] }]
  takers = [-> { array.pop }, -> { array.shift }, -> { array.pop(2) }, -> { array.shift(2) },
            -> { array.delete_at(-1) },
            -> { array.slice!(0, 2) }, -> { array.slice!(1..2) }]
  others = [-> { array.reverse! }, -> { array.rotate! }, -> { array.push(nil).compact! }, -> { array.uniq! },
            -> { array.push(:mark).delete(:mark) }, -> { array.dup }]
  taken = in_threads do |index|
    random = Random.new(SEED + index)
    Array.new(ROUNDS) do |round|
      adders.sample(random:).call((round * 4) + index)
      others.sample(random:).call if round % 8 == 0
      takers.sample(random:).call if array.size > 150
    end
  end
  assert_equal (0...ROUNDS * 4).to_a, [taken, array].flatten.grep(Integer).sort
end

test "what is added to a String is taken out exactly once" do
  string = +""
  adders = [->(t) { string << t }, ->(t) { string.concat(t, "-") }, ->(t) { string.prepend(t) },
            ->(t) { string.insert(-1, t) }, ->(t) { string.insert(0, t) }]
  others = [-> { string.delete!("-") }, -> { string.upcase! }, -> { string.gsub!("-", "") }, -> { string.reverse! },
            -> { string.tr!("-", "_") }, -> { string.chomp!("-") }]
  taken = in_threads do |index|
    random = Random.new(SEED + index)
    Array.new(ROUNDS) do |round|
      adders.sample(random:).call("#{index}é")
      others.sample(random:).call if round % 8 == 0
      string.slice!(0, 5) if string.bytesize > 200
    end
  end
  assert_equal [ROUNDS] * 4, Array.new(4) { [taken, string].join.count(it.to_s) }
end

test "what is added to a Hash or a Set is taken out exactly once, while others read all of it" do
  hash = {}
  set = Set.new
  taken = in_threads do |index|
    Array.new(ROUNDS) do |round|
      hash[(round * 4) + index] = round
      {}.merge(hash).inspect if round % 64 == 0
      [set.add?(round) && round, hash.size > 50 ? hash.shift&.first : nil]
    end
  end
  added, shifted = taken.flatten(1).transpose.map(&:compact)
  assert_equal (0...ROUNDS).to_a, added.sort
  assert_equal (0...ROUNDS * 4).to_a, (shifted + hash.keys).sort
end
