# frozen_string_literal: true

require_relative "../test_helper"

WORK = <<~RUBY
  [Time.utc(2020, 3, 1).yday, Time.new(2020, 1, 2, 3, 4, 5, "+09:00").to_i, (1..10).bsearch { it >= 4 },
   File.open("/dev/null", "rb", &:size), IO.pipe.each(&:close).length, Rational("1/3") + Complex(1, 2),
   (1..7).each_slice(3).to_a, 1.step(10, 4).to_a, { a: 1 }.sort_by { 1 }, Struct.new(:a).new(1).to_h,
   [3, 1, 2].combination(2).to_a, (1..).lazy.select(&:odd?).first(2), "é".encode("ISO-8859-1", undef: :replace).bytes,
   Marshal.load(Marshal.dump([1..2, 1r])), Dir.glob("/dev/nul?"), Set[1, 2] ^ [2]]
RUBY

def result_with(patch)
  run_ruby("--disable-gems", "-W0", "-e", "$out = STDOUT.method(:write); #{patch}", "-e",
           "3.times { $result = #{WORK} }; $out.call(Marshal.dump($result))").first
end

test "replacing, removing or hiding a core method changes no other" do
  expected = result_with("")
  refute expected.empty?
  names = { NilClass => %i[nil? ! to_a], Array => %i[size empty? first last include? map join pop shift any? dup],
            Hash => %i[[] []= key? empty? fetch delete merge], String => %i[== + size empty? start_with? b split],
            Integer => %i[abs div zero? divmod], Symbol => %i[name to_s], Kernel => %i[class frozen? tap then] }
  ["define_method(%p) { |*| raise 'patched' }", "undef_method(%p)", "private(%p)",
   "prepend(Module.new { define_method(%p) { |*| raise 'patched' } })"].each do |change|
    patches = names.map { |owner, list| "#{owner}.class_eval { #{list.map { format(change, it) }.join("; ")} }" }
    assert_equal expected, result_with(patches.join("; "))
  end
end

test "an argument's own nil? or size is not asked either" do
  mode = Class.new(String) { def nil? = true }.new("w")
  with_temp_dir { |folder| assert_equal(1, File.open("#{folder}/file", mode) { it.write("x") }) }
end

test "what CRuby calls for real is still called" do
  program = "class Integer; def <=>(other) = 0; def inspect = 'n'; end; class Array; def each = yield(:only); end"
  assert_equal "[n]\n[[:only, n]]\n", run_ruby("-W0", "-e", program, "-e", "p [1], [1].each_with_index.to_a").first
  level = Class.new(Numeric) do
    def <(_other) = true
    def -@ = :negated
  end
  assert_equal :negated, level.new.abs
end

test "patterns ask a proxy and an Array's subclass" do
  calls = []
  proxy = Class.new(BasicObject) { define_method(:method_missing) { |name, *| (calls << name) && [1] } }.new
  assert((proxy in [1]))
  reversed = Class.new(Array) { def [](index, *) = at(-1 - index) }.new([1, 2])
  assert((reversed in [2, 1]))
  assert_equal %i[respond_to? deconstruct], calls
end
