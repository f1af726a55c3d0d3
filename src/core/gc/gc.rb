# frozen_string_literal: true

# The collector as programs see it.
module GC
  INTERNAL_CONSTANTS = Primitive.heap_constants
  OPTS = [].freeze

  class << self
    def start(full_mark: true, immediate_mark: true, immediate_sweep: true) = Primitive.collect(full_mark)
    def enable = Primitive.set_collector_disabled(false)
    def disable = Primitive.set_collector_disabled(true)
    def count = Primitive.collection_count
    def total_time = Primitive.collector_time
    def stress = Primitive.collector_stressed? && (@stress || true)
    def measure_total_time = Primitive.collector_time_measured?

    def stress=(stresses)
      Primitive.configure_collector((@stress = stresses) ? 1 : 0)
    end

    def measure_total_time=(measures)
      Primitive.measure_collector_time(measures)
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

    def stat(key_or_hash = nil) = Primitive.collector_figure(key_or_hash)

    # All sizes of cell count as one heap.
    def stat_heap(index = nil, key_or_hash = nil)
      if Primitive.nil?(index)
        Primitive.raise(TypeError, "non-hash given") if key_or_hash && !Primitive.kind_of?(key_or_hash, Hash)
        return Primitive.give_figures({ 0 => Primitive.heap_figures(nil) }, key_or_hash)
      end
      Primitive.raise(TypeError, "heap_name must be nil or an Integer") unless Primitive.integer?(index)
      Primitive.raise(ArgumentError, "size pool index out of range") unless index == 0
      Primitive.heap_figures(key_or_hash)
    end

    def latest_gc_info(key_or_hash = nil)
      return Primitive.latest_figure(key_or_hash) if Primitive.kind_of?(key_or_hash, Symbol)

      figures = Primitive.latest_flags
      %i[need_major_by state weak_references_count retained_weak_references_count].each do |name|
        figures[name] = Primitive.latest_figure(name)
      end
      Primitive.give_figures(figures, key_or_hash)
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

def Primitive.heap_figures(key_or_hash)
  return Primitive.heap_figure(key_or_hash) if Primitive.kind_of?(key_or_hash, Symbol)

  names = %i[slot_size heap_eden_slots force_major_gc_count force_incremental_marking_finish_count heap_live_slots
             heap_free_slots heap_final_slots heap_eden_pages total_allocated_pages total_allocated_objects
             total_freed_objects]
  Primitive.give_figures(names.to_h { |name| [name, Primitive.heap_figure(name)] }, key_or_hash)
end

def Primitive.heap_figure(name)
  case name
  when :slot_size then GC::INTERNAL_CONSTANTS[:BASE_SLOT_SIZE]
  when :heap_eden_slots then Primitive.collector_figure(:heap_available_slots)
  when :force_major_gc_count, :force_incremental_marking_finish_count then 0
  when :heap_live_slots, :heap_free_slots, :heap_final_slots, :heap_eden_pages, :total_allocated_pages,
       :total_allocated_objects, :total_freed_objects then Primitive.collector_figure(name)
  else Primitive.raise_unknown_figure(name)
  end
end

def Primitive.latest_flags
  flags = Primitive.collection_flags(*Primitive.latest_collection)
  flags[:gc_by] = nil if Primitive.collection_count == 0
  flags
end

def Primitive.latest_figure(name)
  case name
  when :major_by, :gc_by, :have_finalizer, :immediate_sweep then Primitive.latest_flags[name]
  when :need_major_by then :oldgen if Primitive.major_collection_due?
  when :state then :none
  when :weak_references_count, :retained_weak_references_count then 0
  else Primitive.raise_unknown_figure(name)
  end
end

def Primitive.raise_unknown_figure(name) = Primitive.raise(ArgumentError, "unknown key: #{name}")

def Primitive.give_figures(figures, key_or_hash)
  case key_or_hash
  when nil then figures
  when Hash then key_or_hash.update(figures)
  else Primitive.raise(TypeError, "non-hash or symbol given")
  end
end

def Primitive.collection_flags(is_major, was_requested)
  { major_by: (was_requested ? :force : :oldgen if is_major), gc_by: was_requested ? :method : :newobj,
    have_finalizer: false, immediate_sweep: false }
end
