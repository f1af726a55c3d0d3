# frozen_string_literal: true

# Writes a method that mixes arithmetic, loops, blocks, objects and exceptions, and calls it with changing operands.
# Every loop is bounded, and the program prints all that it computes.
class RandomProgram
  VARIABLES = %w[a b c d @e].freeze
  NUMBERS = [0, 1, 2, 3, 7, -5, 255, 1000, 2**30, (2**62) - 1, 0.5, -2.25, 1e10].freeze
  PRELUDE = <<~RUBY
    class Box
      attr_accessor :left, :right
      def initialize(left, right = 1) = (@left = left; @right = right)
      def sum = @left + @right
      def mix(other) = Box.new(@right - other.left, other.right)
    end
    class Crate < Box
      def sum = super - 1
    end
    Cell = Struct.new(:left, :right)
    def twice(value) = yield(yield(value))
    def later(&block) = block
    def pick(value, *rest, scale: 2) = rest.empty? ? value * scale : rest.last
    def tame(value) = value.abs < 1e30 ? value : 11
    def check(value) = value > 900 ? raise(IndexError) : value
  RUBY

  # A capital letter stands for an expression, a condition, statements, a variable or a number.
  EXPRESSIONS = [
    "(E + E)", "(E - E)", "tame(E * E)", "(E + N)", "(E / 3)", "(E % 7)", "(E.to_i & 1023)", "(E.to_i ^ E.to_i)",
    "(E.to_i >> 2)", "tame(E.to_i << 3)", "(-E)", "E.abs", "E.to_f", "(C ? E : E)", "Box.new(E, E).sum", "box.sum",
    "box.left", "list[E.to_i % 3]", "list.size", "[E, E][1]", "[E, E].max", "[E, E].min", "twice(E) { |x| x + E }",
    "pick(E)", "pick(E, E)", "pick(E, scale: E)", "later { E }.call", "[E, E].map { |x| x - E }.last",
    "[E, E].inject(0) { |s, x| s + x }", "(list.find { |x| x > E } || 0)", "Cell.new(E, E).right",
    "(case E.to_i % 6 when 0 then E when 1, 2 then N when 4 then E else 9 end)", "(table[E.to_i & 3] || N)",
    "(3.times { |i| break E if C; S })", "pick(*[E, E])", "(E <=> E)"
  ].freeze
  CONDITIONS = ["E < E", "E >= N", "E == E", "E != N", "E.to_i.even?", "(C && C)", "(C || C)", "!(C)",
                "E.is_a?(Float)", "list.any? { |x| x == E }"].freeze
  STATEMENTS = [
    "V = tame(E)", "V = tame(V + E)", "V, V = V, tame(E)", "S; S", "S; S; S", "if C then S else S end",
    "list[E.to_i % 3] = tame(E)", "box.left = tame(E)", "box = Box.new(tame(E), V)", "box = Crate.new(V)",
    "box = box.mix(Box.new(V, V))", "kept = box", "table[E.to_i & 3] = V", "4.times { |i| V = tame(V + i); S }",
    "list.each { |x| next if C; V = x; S }", "1.upto(3) { |i| S; break if C }", "(0...3).each { |i| S }",
    "list.each_with_index { |x, i| V = tame(x + i) }", "I = 0; while (I += 1) < 5 do S; next if C; S end",
    "I = 0; until (I += 1) > 3 do S; break if C end", "return [V, box.sum] if C && C",
    "begin; S; check(E); rescue IndexError; S; end", "begin; S; ensure; V = tame(V + 1); end",
    "list.push(V); V = list.pop", "1.step(5, 2) { |i| S }", "I = 0; loop { S; break if (I += 1) > 2 }"
  ].freeze

  def initialize(seed)
    @random = Random.new(seed)
    @counters = 0
  end

  def method_and_calls(name)
    <<~RUBY
      def #{name}(a, b)
        c = 1; d = 2; @e = 3; list = [a, b, 4]; table = {}; kept = box = Box.new(a, b)
        #{Array.new(3) { expand("S", 4) }.join("\n  ")}
        [a, b, c, d, @e, list, table, box.sum, kept.left, kept.equal?(box)]
      end
      p(Array.new(700) { |n| #{name}(n % 11, n < 500 ? n % 5 : #{NUMBERS}[n % #{NUMBERS.size}]) }.uniq)
    RUBY
  end

  private

  def one_of(choices) = choices.sample(random: @random)

  def expand(pattern, depth)
    counter = "i#{@counters += 1}"
    pattern.gsub(/\b[ECSVNI]\b/) { it == "I" ? counter : part(it, depth - 1) }
  end

  def part(letter, depth)
    is_leaf = depth <= 0 || @random.rand(6) == 0
    case letter
    when "V" then one_of(VARIABLES)
    when "N" then "(#{one_of(NUMBERS)})"
    when "E" then expand(is_leaf ? one_of(%w[V V V N]) : one_of(EXPRESSIONS), depth)
    when "C" then "(#{expand(is_leaf ? "V < V" : one_of(CONDITIONS), depth)})"
    else expand(is_leaf ? "V = tame(V - 1)" : one_of(STATEMENTS), depth)
    end
  end
end
