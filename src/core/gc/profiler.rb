# frozen_string_literal: true

module GC
  # A record of each collection while it is enabled.
  module Profiler
    class << self
      def enabled? = @is_enabled || false
      def enable = Primitive.switch_collection_profile(true)
      def disable = Primitive.switch_collection_profile(false)
      def raw_data = (Primitive.collection_profile.map(&:dup) if @is_enabled)
      def total_time = @is_enabled ? Primitive.collection_profile.sum(0.0) { |record| record[:GC_TIME] } : 0.0

      def clear
        Primitive.collection_profile.clear
        nil
      end

      def result
        records = raw_data
        return +"" if !records || records.empty?

        rows = records.each_with_index.map do |record, index|
          format("%5d %19.3f %20d %20d %20d %30.20f\n", index + 1,
                 *record.values_at(:GC_INVOKE_TIME, :HEAP_USE_SIZE, :HEAP_TOTAL_SIZE, :HEAP_TOTAL_OBJECTS),
                 record[:GC_TIME] * 1000)
        end
        heading = format("Index %19s %20s %20s %20s %30s\n", "Invoke Time(sec)", "Use Size(byte)", "Total Size(byte)",
                         "Total Object", "GC Time(ms)")
        "GC #{GC.count} invokes.\n#{heading}#{rows.join}"
      end

      def report(output = $stdout)
        output << result
        nil
      end
    end
  end
end

def Primitive.switch_collection_profile(on)
  Primitive.set_ivar(GC::Profiler, :is_enabled, on)
  Primitive.collection_profile
  nil
end

# With what the collector has recorded since it was last asked.
def Primitive.collection_profile
  records = Primitive.get_ivar(GC::Profiler, :records) || Primitive.set_ivar(GC::Profiler, :records, [])
  Primitive.take_collection_profile(GC::Profiler.enabled?).each do |causes, start, duration, used, held, count|
    records << { GC_FLAGS: Primitive.collection_flags(*causes), GC_TIME: duration / 1e9, GC_INVOKE_TIME: start / 1e9,
                 HEAP_USE_SIZE: used, HEAP_TOTAL_SIZE: held, HEAP_TOTAL_OBJECTS: count, MOVED_OBJECTS: 0,
                 GC_IS_MARKED: true }
  end
  records
end
