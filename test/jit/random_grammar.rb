# frozen_string_literal: true

# What random programs are made of. A capital letter stands for an expression, a condition, statements, a variable, a
# number or a loop's own counter. Every expression gives a number.
module RandomGrammar
  LETTER = /\b[ECSVNI]\b/
  NUMBERS = [0, 1, 2, 3, 7, -5, 255, 1000, 2**30, (2**62) - 1, -(2**62), 2**63, 0.5, -2.25, 1e10].freeze

  # `drive` changes the operands' types, a method and a constant after the code has been compiled.
  PRELUDE = <<~RUBY.freeze
    class Box
      attr_accessor :left, :right
      def initialize(left, right = 1) = (@left = left; @right = right)
      def sum = @left + @right + (@extra || 0)
      def mix(other) = Box.new(@right - other.left, other.right)
      def grow(value) = (@extra = value; self)
      def method_missing(name, value = 1) = name == :ghost ? @left - value : super
      def respond_to_missing?(name, _) = name == :ghost
      define_method(:shifted) { |by = 2| @right + by }
    end
    class Crate < Box
      def sum = super - 1
    end
    KINDS = Array.new(9) { |n| Class.new(Box) { const_set(:BIAS, n); def sum = super + self.class::BIAS } }
    Cell = Struct.new(:left, :right)
    Point = Data.define(:left, :right)
    def twice(value) = yield(yield(value))
    def later(&block) = block
    def pick(value, *rest, scale: 2) = rest.empty? ? value * scale : rest.last
    def relay(...) = pick(...)
    def weigh(value, options = {}) = value + options.fetch(:by, 1)
    def total(base: 1, **others) = others.values.inject(base, :+)
    def poke(name, value, &block) = block.binding.local_variable_set(name, value)
    def tame(value) = value.abs < 1e30 ? value : 11
    def check(value) = value > 900 ? raise(IndexError) : value
    def guarded
      yield
    ensure
      $count += 1
    end
    def apart(value, &block) = Kernel.instance_method(:then).bind_call(value, &block)
    def redefine(step)
      verbose, $VERBOSE = $VERBOSE, nil
      Object.const_set(:STEP, step)
      Object.class_eval("def nudge(value) = value + \#{step}")
      $VERBOSE = verbose
    end
    def drive(name)
      redefine(1)
      results = Array.new(560) do |n|
        redefine(2.5) if n == 530
        $count = n % 3
        send(name, n % 11, n < 450 ? n % 5 : #{NUMBERS}[n % #{NUMBERS.size}])
      rescue FloatDomainError, RangeError, IndexError => e
        e.class
      end
      p results.uniq
    end
  RUBY

  EXPRESSIONS = [
    "(E + E)", "(E - E)", "tame(E * E)", "(E + N)", "(E / 3)", "(E % 7)", "(E.to_i & 1023)", "(E.to_i ^ E.to_i)",
    "(E.to_i >> 2)", "tame(E.to_i << 3)", "(-(E))", "E.abs", "E.to_f", "(C ? E : E)", "Box.new(E, E).sum", "box.sum",
    "box.left", "list[E.to_i % 3]", "list.size", "[E, E][1]", "[E, E].max", "[E, E].min", "twice(E) { |x| x + E }",
    "pick(E)", "pick(E, E)", "pick(E, scale: E)", "later { E }.call", "[E, E].map { |x| x - E }.last",
    "[E, E].inject(0) { |s, x| s + x }", "(list.find { |x| x > E } || 0)", "Cell.new(E, E).right",
    "(case E.to_i % 6 when 0 then E when 1, 2 then N when 4 then E else 9 end)", "(table[E.to_i & 3] || N)",
    "(3.times { |i| break E if C; S })", "pick(*[E, E])", "(E <=> E)", "relay(E, scale: E)", "relay(E, E)",
    "pick(*list)", "pick(E, **{ scale: E })", "weigh(E, by: E)", "total(base: E, other: E)", "nudge(E)", "(E + STEP)",
    "KINDS[E.to_i % 9].new(E).sum", "box.ghost(E)", "box.shifted", "box.send(:shifted, E)", "box.dup.grow(E).sum",
    "Point.new(left: E, right: E).left", "{ one: E, two: E }[:two]", "table.fetch(E.to_i & 3) { E }", "text.size",
    "\"\#{E.to_i}\".size", "->(x, y = E) { x - y }.(E)", "catch(:done) { throw :done, E if C; E }",
    "(check(E) rescue E)", "(case [E, E]; in [Float => z, _] then z; in [_, z] then z - 1 end)", "($count += 1)",
    "box.instance_exec(E) { |x| @left + x }", "binding.local_variable_get(:c)", "(E.to_i / -2)", "E.floor",
    "box.instance_variable_get(:@right)", "(E.to_i % -5)", "guarded { break E if C; E }",
    "apart(E) { |x| break x if C; E }",
    "-> { begin; return E if C; E; ensure; S; end }.call", "($! ? 1 : 0)", "E.to_i.succ", "(~E.to_i)",
    "(text[E.to_i & 3] || \"z\").ord",
    "(case text[E.to_i & 1] when \"a\", \"c\" then E when \"ab\", nil then N else 3 end)"
  ].freeze
  CONDITIONS = [
    "(E < E)", "(E >= N)", "(E == E)", "(E != N)", "E.to_i.even?", "(C && C)", "(C || C)", "(!C)", "E.is_a?(Float)",
    "list.any? { |x| x == E }", "table.key?(E.to_i & 3)", "box.instance_of?(Box)", "E.respond_to?(:nan?)", "E.zero?",
    "(Integer === E)", "(1..9).cover?(E)", "(text[E.to_i & 1] == \"b\")", "(list != nil && C)"
  ].freeze
  STATEMENTS = [
    "V = tame(E)", "V = tame(V + E)", "V, V = V, tame(E)", "S; S", "S; S; S", "if C then S else S end",
    "list[E.to_i % 3] = tame(E)", "box.left = tame(E)", "box = Box.new(tame(E), V)", "box = Crate.new(V)",
    "box = box.mix(Box.new(V, V))", "kept = box", "table[E.to_i & 3] = V", "4.times { |i| V = tame(V + i); S }",
    "list.each { |x| next if C; V = x; S }", "1.upto(3) { |i| S; break if C }", "(0...3).each { |i| S }",
    "list.each_with_index { |x, i| V = tame(x + i) }", "I = 0; while (I += 1) < 5 do S; next if C; S end",
    "I = 0; until (I += 1) > 3 do S; break if C end", "return V + box.sum if C && C",
    "begin; S; check(E); rescue IndexError; S; end", "begin; S; ensure; V = tame(V + 1); end",
    "list.push(V); V = list.pop", "1.step(5, 2) { |i| S }", "I = 0; loop { S; break if (I += 1) > 2 }",
    "box.grow(tame(E))", "guarded { S }", "apart(V) { S }", "raise IndexError if C && C && C && C",
    "begin; S; raise IndexError if C; rescue KeyError; S; rescue IndexError; S; else; S; ensure; S; end",
    "box = KINDS[E.to_i % 9].new(V)", "poke(:d, tame(E)) { }", "text << (E.to_i % 26 + 97) if text.size < 9",
    "table.each { |key, x| V = tame(x + key) }", "table.delete(E.to_i & 3)", "V, *, V = list", "list = list.rotate",
    "I = 0; begin; S; check(E); rescue IndexError; retry if (I += 1) < 2; end",
    "box.define_singleton_method(:sum) { @left * 2 } if C && C && C", "list[1, 1] = [tame(E)]", "list.rotate!(1)",
    "text.each_char { |char| V = tame(V + char.ord) }", "3.times { |j| 2.times { |i| V = list[i] if C }; S }"
  ].freeze

  PATTERNS = {
    "E" => EXPRESSIONS, "C" => CONDITIONS, "S" => STATEMENTS, "V" => %w[a b c d @e], "N" => NUMBERS.map { "(#{_1})" }
  }.freeze
  LEAVES = { "E" => %w[V V V N], "C" => ["(V < V)"], "S" => ["V = tame(V - 1)"] }.freeze
  PLAINEST = { "E" => "a", "C" => "(a < b)", "S" => "nil", "V" => "a", "N" => "1" }.freeze
end
