module Enumerable
  def lazy
    lazy = Primitive.new_lazy(self, :each, nil, true)
    Primitive.set_ivar(lazy, :hides_method, true)
    lazy
  end
end

class Enumerator
  # Each operation is a stage over the Lazy before it. A run asks the stage for a filter, which keeps that run's state
  # and passes elements on to `emit`, as Primitive.each_yield gives them. It ends the run early with `stop`.
  class Lazy < Enumerator
    def initialize(source, size = nil, &block)
      Primitive.raise(ArgumentError, "tried to call lazy new without a block") unless block
      @receiver = source
      @cursor = nil
      @method = :each
      @size = Primitive.check_size(size)
      @generator = Generator.new do |yielder, *arguments|
        source.each(*arguments) { |*values| block.call(yielder, *values) }
        nil
      end
      self
    end

    def map
      Primitive.lazy_stage(self, Primitive.called_name, nil, true, defined?(yield), :map) do |emit|
        proc { |element, values| emit.call(values ? yield(*values) : yield(element), nil) }
      end
    end

    def flat_map
      Primitive.lazy_stage(self, Primitive.called_name, nil, nil, defined?(yield), :flat_map) do |emit|
        proc do |element, values|
          mapped = values ? yield(*values) : yield(element)
          next Primitive.array_each(mapped) { |inner| emit.call(inner, nil) } if Primitive.kind_of?(mapped, Array)
          is_lazy = Primitive.responds_to?(mapped, :force) && Primitive.responds_to?(mapped, :each)
          nested = is_lazy ? mapped : Primitive.array_try_convert(mapped)
          nested ? Primitive.each_element(nested) { |inner| emit.call(inner, nil) } : emit.call(mapped, nil)
        end
      end
    end

    def select
      Primitive.lazy_stage(self, Primitive.called_name, nil, nil, defined?(yield), :select) do |emit|
        proc { |element, values| emit.call(element, values) if yield element }
      end
    end

    def reject
      Primitive.lazy_stage(self, :reject, nil, nil, defined?(yield)) do |emit|
        proc { |element, values| emit.call(element, values) unless yield element }
      end
    end

    def filter_map
      Primitive.lazy_stage(self, :filter_map, nil, nil, defined?(yield)) do |emit|
        proc do |element, values|
          mapped = values ? yield(*values) : yield(element)
          emit.call(mapped, nil) if mapped
        end
      end
    end

    def compact
      Primitive.lazy_stage(self, :compact, nil, nil) do |emit|
        proc { |element, values| emit.call(element, values) unless Primitive.nil?(element) }
      end
    end

    def grep(pattern, &block) = Primitive.lazy_grep(self, :grep, pattern, true, block)
    def grep_v(pattern, &block) = Primitive.lazy_grep(self, :grep_v, pattern, false, block)

    def take(length)
      count = Primitive.to_long(length)
      Primitive.raise(ArgumentError, "attempt to take negative size") if count < 0
      limited = proc { (whole = size) && (whole < count ? whole : count) }
      Primitive.lazy_stage(self, :take, [count], limited) do |emit, stop|
        stop.call if (remaining = count) == 0
        proc do |element, values|
          emit.call(element, values)
          stop.call if (remaining -= 1) == 0
        end
      end
    end

    def take_while
      Primitive.lazy_stage(self, :take_while, nil, nil, defined?(yield)) do |emit, stop|
        proc { |element, values| (values ? yield(*values) : yield(element)) ? emit.call(element, values) : stop.call }
      end
    end

    def drop(length)
      count = Primitive.to_long(length)
      Primitive.raise(ArgumentError, "attempt to drop negative size") if count < 0
      rest = proc { (whole = size) && (whole < count ? 0 : whole - count) }
      Primitive.lazy_stage(self, :drop, [length], rest) do |emit|
        remaining = count
        proc { |element, values| remaining > 0 ? remaining -= 1 : emit.call(element, values) }
      end
    end

    def drop_while
      Primitive.lazy_stage(self, :drop_while, nil, nil, defined?(yield)) do |emit|
        dropping = true
        proc do |element, values|
          dropping &&= values ? yield(*values) : yield(element)
          emit.call(element, values) unless dropping
        end
      end
    end

    def uniq
      Primitive.lazy_stage(self, :uniq, nil, nil) do |emit|
        seen = {}
        proc do |element, values|
          emit.call(element, values) if Primitive.hash_add(seen, defined?(yield) ? yield(element) : element, nil)
        end
      end
    end

    def zip(*others)
      return super if defined?(yield)
      arrays = Primitive.array_map(others) { |other| Primitive.array_try_convert(other) || break }
      Primitive.array_each(others) { |other| Primitive.check_each(other) } unless arrays
      Primitive.lazy_stage(self, :zip, others, true) do |emit|
        index = -1
        streams = arrays ? nil : Primitive.streams_to_zip(others)
        proc do |element, values|
          row = arrays ? Primitive.zipped_row(element, arrays, index += 1) : Primitive.streamed_row(element, streams)
          emit.call(row, values && row)
        end
      end
    end

    def with_index(offset = 0)
      Primitive.lazy_stage(self, :with_index, [offset], true) do |emit|
        index = Primitive.nil?(offset) ? -1 : Primitive.to_int(offset) - 1
        proc do |element, _|
          pair = [element, index += 1]
          next emit.call(pair, pair) unless defined?(yield)
          yield element, index
          emit.call(element, nil)
        end
      end
    end

    def chunk(...) = super.lazy
    def chunk_while(...) = super.lazy
    def slice_before(...) = super.lazy
    def slice_after(...) = super.lazy
    def slice_when(...) = super.lazy

    def lazy = self

    def eager
      enumerator = Primitive.allocate(Enumerator)
      Primitive.set_ivar(enumerator, :receiver, self)
      Primitive.set_ivar(enumerator, :method, :each)
      Primitive.set_ivar(enumerator, :size, true)
      enumerator
    end

    # The methods that are lazy here would ignore the block that the new Lazy gives them, so it calls the eager ones.
    def to_enum(method = :each, *arguments, **keywords, &)
      method = Primitive.to_symbol(method)
      overridden = Lazy.method_defined?(method, false) && Enumerator.method_defined?(method)
      lazy = Primitive.enumerator(self, method, *arguments, **keywords, &)
      Primitive.set_ivar(lazy, :generator, Primitive.enumerator(eager, method)) if overridden
      lazy
    end

    alias force to_a
    alias collect map
    alias collect_concat flat_map
    alias filter select
    alias find_all select
    alias enum_for to_enum
  end
end

def Primitive.new_lazy(source, method, arguments, size)
  lazy = Primitive.allocate(Enumerator::Lazy)
  Primitive.set_ivar(lazy, :receiver, source)
  Primitive.set_ivar(lazy, :method, method)
  Primitive.set_ivar(lazy, :arguments, arguments)
  Primitive.set_ivar(lazy, :size, size)
  lazy
end

def Primitive.lazy_stage(source, method, arguments, size, has_block = true, name = method, &stage)
  Primitive.raise(ArgumentError, "tried to call lazy #{name} without a block") unless has_block
  lazy = Primitive.new_lazy(source, method, arguments, size)
  Primitive.set_ivar(lazy, :stage, stage)
  lazy
end

def Primitive.lazy_grep(source, method, pattern, wanted, block)
  scope = Primitive.scope_for_matches(&block)
  Primitive.lazy_stage(source, method, [pattern], nil) do |emit|
    proc do |element, values|
      matched = block ? Primitive.case_match_in(scope, pattern, element) : pattern === element
      next unless matched ? wanted : !wanted
      block ? emit.call(block.call(element), nil) : emit.call(element, values)
    end
  end
end

def Primitive.run_stages(lazy, arguments)
  filter = proc do |element, _|
    yield element
    element
  end
  stop = proc { return }
  while (stage = Primitive.get_ivar(lazy, :stage))
    filter = stage.call(filter, stop)
    lazy = Primitive.get_ivar(lazy, :receiver)
  end
  if !arguments && Primitive.yield_count(lazy) == 1
    lazy.each { |element| filter.call(element, nil) }
  else
    lazy.each(*arguments) do |*values|
      filter.call(Primitive.pack_values(values), Primitive.array_size(values) > 1 ? values : nil)
    end
  end
  nil
end
