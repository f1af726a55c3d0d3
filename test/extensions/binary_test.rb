# frozen_string_literal: true

require_relative "../test_helper"

with_temp_dir do |folder|
  system("cc", "-O2", "-shared", "-fPIC", "#{__dir__}/binary/binary.c", "-o", "#{folder}/binary.so", exception: true)
  require "#{folder}/binary.so"
end

class Pair
  def initialize(left, right) = (@left = left; @right = right)
end

test "a binary finds each object's type" do
  types = { Object.new => 1, Class.new => 2, Module.new => 3, 1e300 => 4, "" => 5, /a/ => 6, [] => 7, {} => 8,
            Struct.new(:a).new => 9, Data.define.new => 9, (1..2) => 9, 2**70 => 10, $stdout => 11, Time.now => 12,
            proc {} => 12, Thread.current => 12, Set.new => 12, "a".match("a") => 13, 1i => 14, 1r => 15 }
  assert_equal(types.values, types.keys.map { Binary.type(it) })
end

test "and its class, in compiled code too" do
  200.times do |count|
    objects = [Pair.new(1, 2), [count], "#{count}!", { count => 1 }, count..9, 1e300 * (count + 1), 2**70, proc {}, /a/,
               Class.new(String).new, Class.new(Array).new.dup, Class.new(Hash).new, "a".match("a"), Mutex.new]
    assert_equal(objects.map(&:class), objects.map { Binary.klass(it) })
  end
end

test "a singleton class takes the class's place" do
  [Object.new, +"text", [], Class.new].each do |object|
    assert_equal object.singleton_class, Binary.klass(object)
    assert Binary.is_singleton(Binary.klass(object))
  end
  refute Binary.is_singleton(String)
end

test "it sees what is frozen" do
  objects = [Object.new, +"text", [], {}]
  assert(objects.none? { Binary.is_frozen(it) })
  assert([*objects.each(&:freeze), 1..2, 2**70, 1e300, /a/, objects[0].clone].all? { Binary.is_frozen(it) })
end

test "it reads and writes a String's encoding and code range" do
  texts = ["a".b, "é", "a".encode("US-ASCII"), "a".encode("EUC-JP"), "\xff"]
  assert_equal([0, 1, 2, Encoding.list.index(Encoding::EUC_JP), 1], texts.map { Binary.encoding_index(it) })
  assert_equal([1, 2, 1, 1, 3], texts.each(&:valid_encoding?).map { Binary.code_range(it) })
  assert_equal ["é", 1], [Binary.utf8("é".b), Binary.utf8("é".b).size]
end

test "it reads Arrays of any size and history" do
  arrays = [[], [1], [1, "two"], Array.new(500) { it }, Array.new(500) { it }[100..], Array.new(9) { it }.tap(&:shift)]
  assert_equal(arrays, arrays.map { Binary.elements(it) })
end

test "every String ends in NUL, though it came inside an Array" do
  random = Random.new(16)
  changes = [->(text) { text << ("b" * random.rand(900)) }, :chop!.to_proc, :dup.to_proc, :clear.to_proc,
             ->(text) { text[0, random.rand(text.size + 1)] }, ->(text) { text[random.rand(text.size + 1)..] },
             ->(text) { text.slice!(random.rand(text.size + 1), 40) }, ->(text) { text.replace("c" * random.rand(40)) },
             ->(text) { text.match(/b/)&.post_match }, ->(text) { text.prepend("d") }, ->(text) { text.squeeze! }]
  texts = [+"a literal that is too long to lie inline"]
  2000.times do
    result = changes.sample(random:).call(texts.sample(random:))
    texts[random.rand([texts.size + 1, 6].min)] = result if result
    texts.each { assert_equal it, Binary.first_as_c_string([it]) }
  end
end

test "writing to a copy's bytes leaves the original alone" do
  original = "a" * 500
  2.times {
    assert_equal "#n extension writes here without asking", Binary.scribble(+"an extension writes here without asking")
  }
  assert_equal "a", Binary.scribble(original.dup) && original[0]
end

test "what an argument leads to stands still while another thread changes it" do
  texts = Array.new(3) { +"" }
  writer = Thread.new { loop { texts.sample.replace(%w[a b].sample * rand(3000)) } }
  20_000.times { assert(Binary.are_uniform(texts) { nil }) }
  writer.kill.join
end

test "so does what it keeps in a global, in a nested structure or in a local" do
  text = +""
  boxed = Binary.box(Binary.box(text))
  writer = Thread.new { loop { text.replace(%w[a b].sample * rand(3000)) } }
  20_000.times { assert Binary.is_boxed_uniform(boxed) }
  5000.times { assert(Binary.is_yielded_uniform { |is_first| is_first ? text : 200.times { Object.new } }) }
  Binary.keep(text)
  20_000.times { assert Binary.is_kept_uniform }
  writer.kill.join
end

test "it makes a Symbol from an ID by a shift" do
  assert_equal(%i[+ size []=], %w[+ size []=].map { Binary.symbol_named(it) })
end

test "it reads an encoding, an IO, a Regexp and a MatchData" do
  assert_equal ["UTF-8", true, false],
               [Binary.encoding_name("é"), Binary.is_letter("é", 0xe9), Binary.is_letter("é", 49)]
  IO.pipe { |reader, _| assert_equal [reader.fileno, 2], [Binary.descriptor(reader), Binary.descriptor($stderr)] }
  assert_equal "a+", Binary.source(/a+/)
  match = "one two".match(/(\w+) (\w+)/)
  assert_equal(["one two", "one", "two", "two"], [*(0..2).map { Binary.group(match, it) }, Binary.group(match.dup, 2)])
end

test "a wrapper keeps its structure and all the user's flags beside its variables" do
  3.times do |kind|
    object = Binary.wrap(kind, 42)
    4.times { object.instance_variable_set(:"@v#{it}", "value #{it}") }
    GC.start
    assert_equal [42, kind > 0, 0xfffff], Binary.unwrap(object.freeze)
    assert_equal(Array.new(4) { "value #{it}" }, Array.new(4) { object.instance_variable_get(:"@v#{it}") })
  end
end
