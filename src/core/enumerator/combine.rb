# Enumerators over several sources, which they keep in @sources.
class Enumerator
  def self.product(*sources, **keywords, &block)
    Primitive.refuse_keywords(keywords)
    product = Product.new(*sources)
    return product unless block
    product.each(&block)
    nil
  end

  class Chain < Enumerator
    def initialize(*sources)
      @sources = sources
      @started = 0
      @method = :each
      self
    end

    def initialize_copy(other) = Primitive.copy_sources(self, other, "chain")

    def each(*arguments, &)
      return Primitive.enumerator(self, :each, *arguments) { size if arguments.empty? } unless defined?(yield)
      count = 0
      Primitive.array_each(Primitive.sources(self, "chain")) do |source|
        Primitive.set_ivar(self, :started, count += 1)
        Primitive.call_method(source, :each, arguments, nil, &)
      end
      self
    end

    def size
      total = 0
      Primitive.array_each(Primitive.sources(self, "chain")) do |source|
        size = Primitive.size_of(source)
        return size unless Primitive.integer?(size)
        total += size
      end
      total
    end

    def rewind
      started = Primitive.array_slice(Primitive.sources(self, "chain"), 0, @started)
      @started = 0
      Primitive.rewind_sources(self, started.reverse)
    end

    def inspect = Primitive.inspect_sources(self)

    undef_method :feed, :next, :next_values, :peek, :peek_values
  end

  class Product < Enumerator
    def initialize(*sources, **keywords)
      Primitive.refuse_keywords(keywords)
      @sources = sources
      @method = :each
      self
    end

    def initialize_copy(other) = Primitive.copy_sources(self, other, "product")

    def each(&)
      return Primitive.sized_enumerator(self, :each) unless defined?(yield)
      Primitive.each_product(Primitive.sources(self, "product"), [], &)
      self
    end

    def size
      sizes = Primitive.array_map(Primitive.sources(self, "product")) do |source|
        size = Primitive.size_of(source)
        Primitive.same?(size, 0) ? (return 0) : size
      end
      sizes.inject(1) do |total, size|
        return size if Primitive.infinite_size?(size)
        Primitive.integer?(size) ? total * size : (return nil)
      end
    end

    def rewind = Primitive.rewind_sources(self, Primitive.sources(self, "product"))
    def inspect = Primitive.inspect_sources(self)

    undef_method :feed, :next, :next_values, :peek, :peek_values
  end
end

def Primitive.chain_of(sources)
  chain = Enumerator::Chain.new(*sources)
  sources.any?(Enumerator::Lazy) ? chain.lazy : chain
end

def Primitive.infinite_size?(size) = Primitive.float?(size) && size.infinite?

def Primitive.sources(enumerator, kind)
  Primitive.get_ivar(enumerator, :sources) || Primitive.raise_uninitialized(kind)
end

def Primitive.copy_sources(copy, original, kind)
  return copy if Primitive.same?(copy, original)
  Primitive.sources(Primitive.check_copy(copy, original), kind)
  Primitive.copy_variables(copy, original, :sources, :started, :method)
end

def Primitive.rewind_sources(enumerator, sources)
  Primitive.array_each(sources) { |source| Primitive.call_if_possible(source, :rewind) }
  Primitive.forget_position(enumerator)
end

def Primitive.inspect_sources(enumerator)
  sources = Primitive.get_ivar(enumerator, :sources)
  Primitive.guard_recursion(:inspect, enumerator) do |recursive|
    text = recursive ? "..." : sources ? Primitive.inspect(sources) : "uninitialized"
    Primitive.binary_if_ascii("#<#{Primitive.module_name(Primitive.class_of(enumerator))}: #{text}>")
  end
end

def Primitive.each_product(sources, chosen, &)
  return yield chosen if Primitive.array_size(chosen) == Primitive.array_size(sources)
  sources[Primitive.array_size(chosen)].each_entry { |element| Primitive.each_product(sources, [*chosen, element], &) }
end

def Primitive.refuse_keywords(keywords)
  return if keywords.empty?
  Primitive.raise(ArgumentError,
                  "unknown keyword#{"s" if keywords.size > 1}: #{keywords.keys.map(&:inspect).join(", ")}")
end
