# frozen_string_literal: true

# The collector as programs see it. It never moves objects, so it has no `compact`.
module GC
  class << self
    def start(full_mark: true, immediate_mark: true, immediate_sweep: true) = Primitive.collect(full_mark)
    def enable = Primitive.set_collector_disabled(false)
    def disable = Primitive.set_collector_disabled(true)
    def count = Primitive.collector_statistics[:count]
    def total_time = Primitive.collector_nanoseconds
    def stress = Primitive.collector_stressed?
    def measure_total_time = !@ignores_time

    def stress=(stresses)
      Primitive.configure_collector(stresses ? 1 : 0)
    end

    def measure_total_time=(measures)
      @ignores_time = !measures
    end

    def stat(key_or_hash = nil)
      figures = Primitive.collector_statistics
      case key_or_hash
      when nil then figures
      when Hash then key_or_hash.update(figures)
      when Symbol then figures[key_or_hash] || Primitive.raise(ArgumentError, "unknown key: #{key_or_hash}")
      else Primitive.raise(TypeError, "non-hash or symbol given")
      end
    end

    # The collector has no settings, and ignores those of other collectors.
    def config(settings = nil)
      unless Primitive.nil?(settings) || Primitive.kind_of?(settings, Hash)
        Primitive.raise(ArgumentError, "ignoring non-hash argument")
      end
      if settings&.key?(:implementation)
        Primitive.raise(ArgumentError, 'Attempting to set read-only key "Implementation"')
      end
      { implementation: +"shinku" }
    end
  end

  def garbage_collect(full_mark: true, immediate_mark: true, immediate_sweep: true) = Primitive.collect(full_mark)
end
