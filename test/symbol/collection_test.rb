# frozen_string_literal: true

require_relative "../test_helper"

def symbols_like(prefix) = Symbol.all_symbols.count { it.start_with?(prefix) }

# On a stack of its own, which then holds no stale copies.
def aside(&) = Thread.new(&).join

def names(prefix, count = 300) = Array.new(count) { "#{prefix}#{it}" }

MAKERS = {
  "to_sym" => ->(name) { name.to_sym },
  "interpolation" => ->(name) { :"#{name}" },
  "reading a Symbol" => ->(name) { name.to_sym.then { [it.to_s, it.name, it.inspect, it.size, it.hash, "#{it}!"] } },
  "a Hash's keys" => ->(name) { { name.to_sym => 1 }.then { [it.inspect, it.hash, ->(**all) { all }.call(**it)] } },
  "Marshal" => ->(name) { Marshal.load(Marshal.dump(name.to_sym)) },
  "a format" => ->(name) { format("%<#{name}>d", Hash.new(1)) },
  "a missing method" => ->(name) { 1.send(name) rescue NoMethodError }, # rubocop:disable Style/RescueModifier
  "a missing constant" => ->(name) { Object.const_get(name) rescue NameError }, # rubocop:disable Style/RescueModifier
  "questions" => ->(name) { [1.respond_to?(name.to_sym), Object.const_defined?(name.to_sym)] }
}.freeze

MAKERS.each_with_index do |(maker, make), index|
  test "Symbols from #{maker} are collected" do
    aside { names("Made#{index}x").each(&make) }
    3.times { GC.start }
    assert symbols_like("Made#{index}x") < 100
  end
end

test "asking about a name makes no Symbol" do
  record = Struct.new(:known).new
  was_disabled = GC.disable
  answers = names("asked", 3).flat_map do |name|
    [record.instance_variable_defined?("@#{name}"), record.instance_variable_get("@#{name}"),
     Object.const_defined?("A#{name}"), Object.autoload?("A#{name}"), Object.const_source_location("A#{name}"),
     Object.class_variable_defined?("@@#{name}"), Object.method_defined?(name), Object.private_method_defined?(name),
     binding.local_variable_defined?(name), Thread.current[name], Thread.current.key?(name), record.dig(name)]
  end
  assert answers.none?
  assert_equal [], Symbol.all_symbols.grep(/asked\d/)
ensure
  GC.enable unless was_disabled
end

test "a variable is found by a name that nothing has made a Symbol of" do
  never_a_symbol_before = 1
  assert_equal never_a_symbol_before, binding.local_variable_get(%w[never a symbol before].join("_"))
end

test "hooks get the Symbol of an unknown name" do
  ghost = Class.new do
    def self.const_missing(name) = name
    def respond_to_missing?(name, _) = name.start_with?("ghost")
    def method_missing(name, *) = name
  end
  found = ghost.new.method("ghost#{3 + 4}")
  GC.start
  names("reuse").each(&:to_sym)
  assert_equal %w[ghost7 ghost8 Ghost9], [found.call, ghost.new.send("ghost8"), ghost.const_get("Ghost9")].map(&:to_s)
end

test "whatever holds a Symbol keeps it" do
  fiber = Fiber.new { "held by a fiber".to_sym.then { Fiber.yield || it } }.tap(&:resume)
  holder = Class.new { define_method("held_by_a_method") { 1 } }.new
  holder.instance_variable_set("@held_by_a_name", "held by a variable".to_sym)
  captured = "held by a block".to_sym.then { |symbol| -> { symbol } }
  kept = [["held by an Array".to_sym], { "held by a Hash".to_sym => 1 }, "held by a Proc".to_sym.to_proc]
  text = "text that is too long to lie inside its String #{"x" * 200}".to_sym.to_s
  2.times { GC.start || names("other#{it}").each(&:to_sym) }
  held = [fiber.resume, *holder.class.instance_methods(false), *holder.instance_variables, captured.call,
          holder.instance_variable_get("@held_by_a_name"), kept[0][0], kept[1].keys[0]]
  assert_equal ["held by a fiber", "held_by_a_method", "@held_by_a_name", "held by a block", "held by a variable",
                "held by an Array", "held by a Hash"], held.map(&:to_s)
  assert(held.all? { it.equal?(it.to_s.to_sym) })
  assert_match "held by a Proc", kept[2].inspect
  assert_equal "text that is too long to lie inside its String #{"x" * 200}", text
end

test "a Symbol that has died has the same hash code when it is made again, and no other's" do
  codes = nil
  aside { codes = names("twice").map { it.to_sym.hash } }
  GC.start
  assert_equal [], names("between").map { it.to_sym.hash } & codes
  assert_equal(codes, names("twice").map { it.to_sym.hash })
end

test "a WeakMap never answers for a Symbol with the entry of a dead one" do
  map = ObjectSpace::WeakMap.new
  aside { names("weak").each { map[it.to_sym] = Object } }
  GC.start
  assert(names("later").none? { map.key?(it.to_sym) })
end

test "Symbols survive in a long Array or Hash that holds nothing else" do
  list, table = aside { [names("listed", 20_000).map(&:to_sym), names("keyed", 20_000).to_h { [it.to_sym, 1] }] }.value
  3.times { GC.start }
  assert_equal [true, true],
               [list.map(&:to_s) == names("listed", 20_000), table.keys.map(&:to_s) == names("keyed", 20_000)]
end
