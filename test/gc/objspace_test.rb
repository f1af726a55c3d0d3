# frozen_string_literal: true

require_relative "../test_helper"
require "objspace"

class Holder
  def initialize(held) = @held = held
  def fresh_list = []
end

test "a size includes the object's buffers" do
  assert_equal 0, ObjectSpace.memsize_of(1)
  assert ObjectSpace.memsize_of("x" * 10_000) > 10_000
  assert ObjectSpace.memsize_of(Array.new(1000)) > 8000
  assert ObjectSpace.memsize_of((1..1000).to_h { [it, it] }) > 16_000
end

test "references are followed through the runtime's own cells" do
  held = Object.new
  assert_equal [Holder, held], ObjectSpace.reachable_objects_from(Holder.new(held)).sort_by { it.equal?(held) ? 1 : 0 }
  assert_nil ObjectSpace.reachable_objects_from(:immediate)
  found = [proc { held }]
  3.times { found += found.grep_v(Module).flat_map { ObjectSpace.reachable_objects_from(it) } }
  assert(found.any? { held.equal?(it) })
end

test "allocations are traced while that is on" do
  holder = Holder.new(nil)
  3000.times { holder.fresh_list }
  list = ObjectSpace.trace_object_allocations { holder.fresh_list }
  GC.start
  facts = %w[sourcefile sourceline class_path method_id].map { ObjectSpace.public_send("allocation_#{it}", list) }
  assert_equal [*holder.method(:fresh_list).source_location.first(2), "Holder", :fresh_list], facts
  assert_nil ObjectSpace.allocation_sourcefile(holder.fresh_list)
  ObjectSpace.trace_object_allocations_clear
  assert_nil ObjectSpace.allocation_sourcefile(list)
end

test "with the collector disabled, each_object finds traced objects that have died" do
  kind = Class.new
  GC.disable
  ObjectSpace.trace_object_allocations { 100.times { kind.new } }
  assert_equal [100, 100], Array.new(2) { ObjectSpace.each_object(kind).count }
ensure
  GC.enable
  ObjectSpace.trace_object_allocations_clear
end

test "a dump is a line of JSON" do
  assert_match(/\A\{"address":"0x\h+", "type":"STRING", .*"value":"a\\n\\"b".*\}\n\z/, ObjectSpace.dump(+"a\n\"b"))
  assert_equal '{"type":"SYMBOL", "value":"a"}', ObjectSpace.dump(:a)
end

test "roots, and cells that are no objects" do
  assert ObjectSpace.reachable_objects_from_root.values.sum(&:size) > 10
  before = ObjectSpace.count_imemo_objects[:imemo_ment]
  kept = Class.new { 500.times { attr_reader :"name#{it}" } }
  assert ObjectSpace.count_imemo_objects[:imemo_ment] > before, kept.name
end
