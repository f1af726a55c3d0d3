# frozen_string_literal: true

# The collector as programs see it.
module GC
  INTERNAL_CONSTANTS = Primitive.heap_constants
  OPTS = [].freeze

  class << self
    def start(full_mark: true, immediate_mark: true, immediate_sweep: true) = Primitive.collect(full_mark)
    def enable = Primitive.set_collector_disabled(false)
    def disable = Primitive.set_collector_disabled(true)
    def count = Primitive.collector_statistics(0)[:count]
    def total_time = Primitive.measured_collector_time
    def stress = Primitive.collector_stressed? && (@stress || true)
    def measure_total_time = !@ignored_since

    def stress=(stresses)
      Primitive.configure_collector((@stress = stresses) ? 1 : 0)
    end

    def measure_total_time=(measures)
      now = Primitive.collector_nanoseconds
      @ignored_time = (@ignored_time || 0) + now - (@ignored_since || now)
      @ignored_since = measures ? nil : now
    end

    # Objects never move, so all that compacting can do is give back the blocks that a full collection empties.
    def compact
      Primitive.collect(true)
      latest_compact_info
    end

    def auto_compact = @auto_compact || false

    # Each major collection gives back its empty blocks anyway.
    def auto_compact=(setting)
      @auto_compact = setting ? true : false
    end

    def latest_compact_info = { considered: {}, moved: {}, moved_up: {}, moved_down: {} }
    def verify_internal_consistency = Primitive.verify_heap

    def stat(key_or_hash = nil)
      Primitive.select_figures(Primitive.collector_statistics(Primitive.measured_collector_time), key_or_hash)
    end

    # All sizes of cell count as one heap.
    def stat_heap(index = nil, key_or_hash = nil)
      all = Primitive.collector_statistics(0)
      figures = { slot_size: INTERNAL_CONSTANTS[:BASE_SLOT_SIZE], heap_eden_slots: all[:heap_available_slots],
                  force_major_gc_count: 0, force_incremental_marking_finish_count: 0,
                  **all.slice(:heap_live_slots, :heap_free_slots, :heap_final_slots, :heap_eden_pages,
                              :total_allocated_pages, :total_allocated_objects, :total_freed_objects) }
      if Primitive.nil?(index)
        Primitive.raise(TypeError, "non-hash given") if key_or_hash && !Primitive.kind_of?(key_or_hash, Hash)
        return Primitive.select_figures({ 0 => figures }, key_or_hash)
      end
      Primitive.raise(TypeError, "heap_name must be nil or an Integer") unless Primitive.integer?(index)
      Primitive.raise(ArgumentError, "size pool index out of range") unless index == 0
      Primitive.select_figures(figures, key_or_hash)
    end

    def latest_gc_info(key_or_hash = nil)
      flags = Primitive.collection_flags(*Primitive.latest_collection)
      flags[:gc_by] = nil if count == 0
      figures = { **flags, need_major_by: (:oldgen if Primitive.major_collection_due?), state: :none,
                           weak_references_count: 0, retained_weak_references_count: 0 }
      Primitive.select_figures(figures, key_or_hash)
    end

    # It ignores the settings of other collectors.
    def config(settings = nil)
      unless Primitive.nil?(settings) || Primitive.kind_of?(settings, Hash)
        Primitive.raise(ArgumentError, "ignoring non-hash argument")
      end
      if settings&.key?(:implementation)
        Primitive.raise(ArgumentError, 'Attempting to set read-only key "Implementation"')
      end
      Primitive.defer_major_collections(!settings[:rgengc_allow_full_mark]) if settings&.key?(:rgengc_allow_full_mark)
      { rgengc_allow_full_mark: !Primitive.defer_major_collections(Primitive.undefined), implementation: +"shinku" }
    end
  end

  def garbage_collect(full_mark: true, immediate_mark: true, immediate_sweep: true) = Primitive.collect(full_mark)
end

def Primitive.measured_collector_time
  total = Primitive.get_ivar(GC, :ignored_since) || Primitive.collector_nanoseconds
  total - (Primitive.get_ivar(GC, :ignored_time) || 0)
end

def Primitive.select_figures(figures, key_or_hash)
  case key_or_hash
  when nil then figures
  when Hash then key_or_hash.update(figures)
  when Symbol then figures.fetch(key_or_hash) { Primitive.raise(ArgumentError, "unknown key: #{key_or_hash}") }
  else Primitive.raise(TypeError, "non-hash or symbol given")
  end
end

def Primitive.collection_flags(is_major, was_requested)
  { major_by: (was_requested ? :force : :oldgen if is_major), gc_by: was_requested ? :method : :newobj,
    have_finalizer: false, immediate_sweep: false }
end
