# frozen_string_literal: true

# Each program sets itself up as its argument says, and then runs the same hot code. Trained on any one argument, it
# must give the interpreter's answers on all.
require_relative "native_helper"

def assumption(name, setups, hot, before: "", after: "")
  test "native code checks #{name}" do
    choices = setups.each_with_index.map { |setup, index| "when '#{index}'\n#{setup}\n" }.join
    source = "#{before}\ncase ARGV[0]\n#{choices}end\n#{after}\ndef hot(i)\n#{hot}\nend\n" \
             "p Array.new(700) { hot(_1) rescue $!.class }.last(3)"
    setups.each_index do |trained|
      Trained.open(source) do |app|
        app.train(trained.to_s)
        loaded = setups.each_index.map { app.check(_1.to_s)[:loaded] }
        assert loaded[trained] > 0, "with #{setups[trained]}"
      end
    end
  end
end

assumption "the values of constants",
           ["A = 3; B = :x", "A = 4.5; B = :y", "A = 2**70; B = nil", "A = ARGV[0].to_i; B = 'x'; private_methods"],
           "[A * i, i % A, B == :x, B.to_s]"
assumption "which constants are the same object",
           ["A = []; B = []", "A = B = []", "A = [1]; B = A.dup.freeze"], "A.clear << i; [B.size, A.equal?(B)]"
assumption "where a constant is found",
           ["module M; X = 1; end", "module M; X = 2; private_constant :X; end", "X = 3; class M; end",
            "module N; X = 4; end; module M; include N; end"], "M::X + i"
assumption "the text of Strings", ["S = 'ab'.freeze", "S = 'xb'.freeze", "S = +'ab'"],
           "[S == 'ab', 'ab' == S, { 'ab' => 1 }[S], __FILE__ == 'main.rb']"
assumption "which method is called",
           ["class K; def m = 1; end", "class K; def m = 2; end", "class K; attr_reader :m; end",
            "class K; private def m = 1; end", "class K; define_method(:m) { 4 }; end", "class K; alias m nil?; end",
            "class K; def method_missing(*) = 5; end"], "[K.new.respond_to?(:m), K.new.m]"
assumption "what a closure holds",
           ["n = 1; F = ->(i) { i + n }", "n = 2; F = proc { |i, j| [i, j, n] }", "F = :succ.to_proc",
            "F = 5.instance_eval { -> { _1 + self } }"], "F.call(i)"
assumption "superclasses",
           ["class A; end; class B < A; end", "class A; end; class B; end", "class A; end; B = A",
            "module A; end; class B < String; include A; end"],
           "b = B.new; [b.is_a?(A), A === b, b.instance_of?(A), b.class]"
assumption "the order of instance variables",
           ["class K; def initialize = (@a = 1; @b = 2); end", "class K; def initialize = (@b = 3; @a = 4); end",
            "class K < Array; def initialize = (@a = 5; @b = 6); end", "class K; def initialize = freeze; end"],
           "K.new.both", after: "class K; def both = [@a, @b, @c = 1]; end"
assumption "the members of records",
           ["R = Struct.new(:a, :b)", "R = Struct.new(:b, :a)", "R = Data.define(:a, :b)", "R = Data.define(:b, :a)",
            "R = Struct.new(:a, :b, :c)"], "r = R.new(i, 2); [r.a, r.b, R.new(a: 1, b: i).to_h]"
assumption "operators",
           ["", "class Integer; def *(_) = 7; end", "class Array; def [](_) = 8; end", "$big = [*1..9999].drop(1)"],
           "a = [1, 2]; a[0] = i * 2; a[0]"
assumption "variables of classes and globals",
           ["class A; @@v = 1; end; $g = 1", "class B; @@v = 2; end; alias $g $;", ""], "[$g == 1, B.v]",
           before: "class A; end; class B < A; def self.v = @@v; end"
assumption "singleton and unnamed classes",
           ["$o = O = Object.new; def O.m = 1", "O = Object.new; def O.m = 2; $o = O.clone",
            "class P; end; $o = O = Class.new(P) { def m = 3 }.new",
            "class P; end; $k = Class.new(P) { def m = 4 }; $o = O = Class.new(P) { def m = 5 }.new"], "[O.m, $o.m]"
assumption "what super reaches",
           ["", "B.include(Module.new { def m(**) = 2 })", "B.prepend(Module.new { def m(...) = super + 3 })"],
           "B.new.m(k: i)", before: "class A; def m(k: 0) = k; end; class B < A; def m(...) = super + 10; end"
assumption "refinements", ["", "module R; refine(Integer) { def succ = 0 }; end; using R"], "i.succ"
assumption "the refinements of a Symbol's block", ["", "using R"], "[i].map(&:succ)",
           before: "module R; refine(Integer) { def succ = 0 }; end"
assumption "tracing", ["$n = 0; $trace = nil", "$n = 0; $trace = TracePoint.new(:call) { $n += 1 }"],
           "$trace&.enable if i == 600; $n + i"
assumption "literals that take Ruby to make, or are made once", ["$x = 1", "$x = 2"],
           "[3r, 2i, ('a'..'c'), /\#{$x}/o, /a/, (1..2), 2**64 - i, Math.sin(i), 2.0**i]"
