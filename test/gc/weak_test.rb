# frozen_string_literal: true

require_relative "../test_helper"

# Stacks are scanned conservatively, so a few of the dead may linger: these tests ask only that most go.

test "a WeakMap drops an entry when its key or its value dies" do
  map = ObjectSpace::WeakMap.new
  kept = Array.new(200) { Object.new }
  kept.each_slice(2) do |key, value|
    map[key] = Object.new
    map[Object.new] = value
  end
  map[kept] = kept[0]
  GC.start
  assert map.keys.size < 50
  assert_same kept[0], map[kept]
end

test "a WeakKeyMap compares by eql? and holds its values" do
  map = ObjectSpace::WeakKeyMap.new
  key = "kept".dup
  map[key] = "value".dup
  200.times { |index| map["lost #{index}"] = index }
  GC.start
  assert_equal "value", map["kept"]
  assert_same key, map.getkey("kept")
  assert (0...200).count { |index| map.key?("lost #{index}") } < 50
  assert_raises(ArgumentError) { map[1] = 2 }
end

test "an object keeps its id, and no later one gets a dead one's" do
  object = Object.new
  id = object.object_id
  ids = Array.new(3) { Array.new(100) { Object.new.object_id }.tap { GC.start } }.flatten
  assert_equal [id, 300], [object.object_id, ids.uniq.size]
end

def recorder(ids) = proc { |id| ids << id }

test "a finalizer runs once, with the id of its dead object" do
  finalized = []
  kept = Object.new
  ObjectSpace.define_finalizer(kept, recorder(finalized))
  ids = Array.new(100) do
    object = Object.new
    ObjectSpace.define_finalizer(object, recorder(finalized))
    object.object_id
  end
  2.times { GC.start }
  assert finalized.size > 50
  assert_equal [finalized, []], [finalized.uniq, finalized - ids]
  ObjectSpace.undefine_finalizer(kept)
end

test "the finalizers that are left run at exit" do
  output, = run_ruby("-e", <<~RUBY)
    $objects = [Object.new, Object.new]
    ObjectSpace.define_finalizer($objects[0], proc { puts "finalized" })
    ObjectSpace.define_finalizer($objects[1], proc { puts "undefined" })
    ObjectSpace.undefine_finalizer($objects[1])
    at_exit { puts "at_exit" }
  RUBY
  assert_equal "at_exit\nfinalized\n", output
end

test "classes are collected" do
  base = Class.new
  200.times { Class.new(base) { def work = @done = true }.new.work }
  2.times { GC.start }
  assert base.subclasses.size < 50
end

test "each_object finds the living instances" do
  klass = Class.new
  kept = Array.new(3) { klass.new }
  assert_equal kept.map(&:object_id).sort, ObjectSpace.each_object(klass).map(&:object_id).sort
end

test "each_object finds old and young instances without a major collection" do
  klass = Class.new
  kept = [klass.new]
  GC.start
  majors = GC.stat(:major_gc_count)
  counts = Array.new(20) { (kept << klass.new).size - ObjectSpace.each_object(klass).count }
  assert_equal [0], counts.uniq
  assert GC.stat(:major_gc_count) - majors < 20
end

test "count_objects adds up the instances of all classes of a type" do
  kept = Array.new(3) { Class.new(Struct.new(:part)) }.flat_map { |klass| Array.new(1000) { klass.new } }
  counts = ObjectSpace.count_objects
  assert counts[:T_STRUCT] >= kept.size
  assert_equal counts[:TOTAL], counts.except(:TOTAL).values.sum
end

test "ids and the variables of Strings outlive collections that most of their neighbours do not" do
  kept = Array.new(4) do |round|
    batch = Array.new(3000) { |index| index.to_s.tap { _1.instance_variable_set(:@mark, [round, index]) } }
    ids = batch.map(&:object_id)
    GC.start(full_mark: round.odd?)
    batch.zip(ids).each_slice(7).map(&:first)
  end
  GC.start
  kept.each_with_index do |pairs, round|
    assert_equal(pairs.map(&:last), pairs.map { _1.first.object_id })
    assert_equal(pairs.map { [round, _1.first.to_i] }, pairs.map { _1.first.instance_variable_get(:@mark) })
  end
end

test "a large WeakKeyMap keeps its values, and drops young keys, in minor collections" do
  map = ObjectSpace::WeakKeyMap.new
  kept = Array.new(2000) { "old #{_1}" }.each { map[_1] = [_1.dup] }
  3.times do |round|
    GC.start(full_mark: false)
    100.times { map["lost #{round} #{_1}"] = Object.new }
    map.delete(kept[round])
    map[kept[round]] = [kept[round].dup]
    map[kept[-1]] = [kept[-1].dup]
  end
  GC.start(full_mark: false)
  assert(kept.all? { map[_1] == [_1] })
  assert map.inspect[/size=(\d+)/, 1].to_i < 2150
  assert_nil map.clear[kept[0]]
end

test "each_object finds classes, modules, and the subclasses of one class" do
  base = Class.new
  subclasses = Array.new(3) { Class.new(base) }
  mixin = Class.new(Module).new
  assert_equal (subclasses + [base]).to_set, ObjectSpace.each_object(base.singleton_class).to_set
  assert_equal [mixin], ObjectSpace.each_object(mixin.class).to_a
  classes, modules = [Class, Module].map { ObjectSpace.each_object(_1).to_set }
  assert_equal [true, false, true], [classes.include?(String), classes.include?(Kernel), modules.include?(Kernel)]
  singleton = base.new.singleton_class
  assert ObjectSpace.each_object(Class).include?(singleton)
end
