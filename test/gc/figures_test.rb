# frozen_string_literal: true

require_relative "../test_helper"

test "the latest collection is described" do
  GC.start
  assert %i[method newobj].include?(GC.latest_gc_info(:gc_by))
  assert_equal :none, GC.latest_gc_info(:state)
  assert_raises(ArgumentError) { GC.latest_gc_info(:unknown) }
  assert_nil GC.verify_internal_consistency
end

test "objects are counted as live or freed" do
  figures = GC.stat
  assert_equal figures[:total_allocated_objects], figures[:heap_live_slots] + figures[:total_freed_objects]
  assert_equal GC::INTERNAL_CONSTANTS[:BASE_SLOT_SIZE], GC.stat_heap(0, :slot_size)
end

test "the profiler records collections while it is on" do
  assert_nil GC::Profiler.raw_data
  GC::Profiler.enable
  2.times { GC.start }
  assert GC::Profiler.raw_data.size >= 2
  assert GC::Profiler.total_time > 0
  assert_match(/\AGC \d+ invokes.\nIndex +Invoke Time/, GC::Profiler.result)
  GC::Profiler.disable
  GC::Profiler.clear
  assert_equal "", GC::Profiler.result
end

test "compacting is a full collection" do
  before = GC.stat(:major_gc_count)
  assert_equal %i[considered moved moved_up moved_down], GC.compact.keys
  assert GC.stat(:major_gc_count) > before
end

test "each figure can be asked for alone, which allocates nothing" do
  GC.stat.each_key { assert GC.stat(it).is_a?(Integer) }
  GC.stat_heap(0).each_key { assert GC.stat_heap(0, it).is_a?(Integer) }
  assert_raises(ArgumentError) { GC.stat(:absent) }
  assert_raises(ArgumentError) { GC.stat_heap(0, :count) }
  growths = Array.new(5) { -GC.stat(:total_allocated_objects) + GC.stat(:total_allocated_objects) }
  assert_equal 0, growths.min
end

test "time that is not measured stays out of the total" do
  GC.measure_total_time = false
  before = GC.total_time
  GC.start
  assert_equal [false, before], [GC.measure_total_time, GC.total_time]
  GC.measure_total_time = true
  GC.start
  assert GC.total_time > before
end
