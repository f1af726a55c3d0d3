# frozen_string_literal: true

require_relative "../test_helper"

test "major collections can be left to the program" do
  output, = run_ruby("-e", <<~RUBY, flags: [])
    GC.config(rgengc_allow_full_mark: false)
    before = GC.stat(:major_gc_count)
    kept = Array.new(1_000_000) { "a" * 50 }
    p GC.stat(:major_gc_count) - before, GC.latest_gc_info(:need_major_by).nil?, GC.config[:rgengc_allow_full_mark]
  RUBY
  assert_equal "0\nfalse\nfalse\n", output
end

test "time stands still while it is not measured" do
  GC.measure_total_time = false
  before = GC.total_time
  GC.start
  assert_equal before, GC.total_time
ensure
  GC.measure_total_time = true
end

test "GC.stat has the keys that monitors read" do
  assert GC.stat.values_at(:malloc_increase_bytes, :heap_allocatable_slots, :marking_time,
                           :old_objects_limit).all?(Integer)
end

test "_id2ref follows objects that get their ids after its first use" do
  script = <<~RUBY
    ObjectSpace._id2ref(object_id)
    id = (later = []).object_id
    GC.start
    p ObjectSpace._id2ref(id).equal?(later)
  RUBY
  assert_equal "true\n", run_ruby("-e", script)[0]
end
