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
