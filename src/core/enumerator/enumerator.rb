# An Enumerator is a call that waits for its block: @receiver, @method, and @arguments and @keywords unless nil.
# @size is a number, nil, something to call, true for the receiver's `size`, or :count for its number of elements.
# A Lazy may have a @stage or a @generator, which runs in place of the call.
class Enumerator
  include Enumerable

  def self.produce(initial = Primitive.undefined, size: Float::INFINITY, &block)
    Primitive.raise(ArgumentError, "no block given") unless block
    producer = Primitive.allocate(Producer)
    Primitive.set_ivar(producer, :initial, Primitive.undefined?(initial) ? nil : [initial])
    Primitive.set_ivar(producer, :block, block)
    enumerator = Primitive.enumerator(producer, :each)
    Primitive.set_ivar(enumerator, :size, Primitive.check_size(size))
    enumerator
  end

  def initialize(size = nil, &block)
    Primitive.raise(ArgumentError, "tried to create Proc object without a block") unless block
    size = Primitive.check_size(size)
    @receiver = Generator.new(&block)
    @method = :each
    @arguments = @keywords = @cursor = nil
    @size = size
    self
  end

  def initialize_copy(other)
    return self if Primitive.same?(self, other)
    Primitive.check_copy(self, other)
    Primitive.check_enumerator(other)
    Primitive.raise(TypeError, "can't copy execution context") if Primitive.get_ivar(other, :cursor)
    Primitive.copy_call(self, other)
  end

  def each(*more, &)
    return Primitive.each_with_more(self, more, &) if Primitive.array_size(more) > 0
    return self unless defined?(yield)
    return Primitive.run_stages(self, nil, &) if @stage
    return @generator.each(*@arguments, &) if @generator
    # The commonest calls are spelled out, so that the JIT can see through them.
    if !@arguments && Primitive.fixnum?(@receiver) && Primitive.same?(@method, :times)
      @receiver.times(&)
    elsif !@arguments && Primitive.same?(@method, :each) && Primitive.plain_array?(@receiver)
      Primitive.array_each(@receiver, &)
    else
      Primitive.call_method(@receiver, @method || Primitive.check_enumerator(self), @arguments, @keywords, &)
    end
  end

  def with_index(offset = Primitive.undefined, &)
    return Primitive.sized_enumerator(self, :with_index, *Primitive.given(offset)) unless defined?(yield)
    first = Primitive.undefined?(offset) || Primitive.nil?(offset) ? 0 : Primitive.to_int(offset)
    Primitive.each_counted(self, first, &)
  end

  def each_with_index(&)
    defined?(yield) ? Primitive.each_counted(self, 0, &) : Primitive.sized_enumerator(self, :each_with_index)
  end

  def with_object(memo)
    return Primitive.sized_enumerator(self, Primitive.called_name, memo) unless defined?(yield)
    Primitive.each_answering(Primitive.without_override(self)) { |element| yield element, memo }
    memo
  end

  def size
    Primitive.check_enumerator(self)
    return Primitive.size_of(@receiver) if Primitive.same?(@size, true)
    return Primitive.element_count(@receiver) if Primitive.same?(@size, :count)
    return @size unless Primitive.responds_to?(@size, :call)
    Primitive.call_method(@size, :call, @arguments, @keywords)
  end

  def +(other) = Primitive.chain_of([self, other])

  def inspect
    name = Primitive.module_name(Primitive.class_of(self))
    return "#<#{name}: uninitialized>" unless @method
    Primitive.guard_recursion(:inspect, self) do |recursive|
      next Primitive.binary_if_ascii("#<#{name}: ...>") if recursive
      call = @hides_method ? "" : ":#{@method}#{Primitive.inspect_arguments(@arguments, @keywords)}"
      Primitive.binary_if_ascii("#<#{name}: #{Primitive.inspect(@receiver)}#{call}>")
    end
  end

  alias each_with_object with_object

  class Yielder
    def initialize(&block)
      @block = block || Primitive.raise(LocalJumpError, "no block given")
    end

    def yield(*values) = (@block || Primitive.raise_uninitialized("yielder")).call(*values)

    def <<(value)
      (@block || Primitive.raise_uninitialized("yielder")).call(value)
      self
    end

    def to_proc = method(:yield).to_proc

    ruby2_keywords :yield
  end

  class Generator
    include Enumerable

    def initialize(body = Primitive.undefined, &block)
      if Primitive.undefined?(body)
        body = block || Primitive.raise(LocalJumpError, "no block given")
      elsif !Primitive.kind_of?(body, Proc)
        Primitive.raise(TypeError, "wrong argument type #{Primitive.class_of(body)} (expected Proc)")
      elsif block
        Primitive.warn_unused_block
      end
      @block = body
    end

    def initialize_copy(other) = Primitive.copy_variables(self, Primitive.check_copy(self, other), :block)

    def each(*arguments, &)
      return Primitive.generate_for_nobody(self, arguments) unless defined?(yield)

      (@block || Primitive.raise_uninitialized("generator")).call(Yielder.new(&), *arguments)
    end

    ruby2_keywords :each
  end

  class Producer
    def each
      block = @block || Primitive.raise_uninitialized("producer")
      value = @initial ? @initial[0] : block.call(nil)
      while true
        yield value
        value = block.call(value)
      end
    rescue StopIteration
      nil
    end
  end
end

def Primitive.raise_uninitialized(what) = Primitive.raise(ArgumentError, "uninitialized #{what}")

def Primitive.check_enumerator(object)
  Primitive.get_ivar(object, :method) || Primitive.raise_uninitialized("enumerator")
end

def Primitive.check_size(size)
  is_final = Primitive.nil?(size) || Primitive.responds_to?(size, :call) || size == Float::INFINITY
  is_final ? size : Primitive.to_int(size)
end

# What every initialize_copy checks. Returns the original.
def Primitive.check_copy(copy, original)
  return original if Primitive.same?(copy, original)
  Primitive.check_mutable(copy)
  return original if Primitive.same?(Primitive.class_of(copy), Primitive.class_of(original))
  Primitive.raise(TypeError, "initialize_copy should take same class object")
end

def Primitive.copy_variables(copy, original, *names)
  Primitive.array_each(names) { |name| Primitive.set_ivar(copy, name, Primitive.get_ivar(original, name)) }
  copy
end

def Primitive.each_with_more(enumerator, more, &)
  return Primitive.run_stages(enumerator, more, &) if defined?(yield) && Primitive.get_ivar(enumerator, :stage)
  copy = Primitive.dup(enumerator)
  Primitive.set_ivar(copy, :arguments, [*Primitive.get_ivar(copy, :arguments), *more])
  Primitive.set_ivar(copy, :size, nil)
  defined?(yield) ? Primitive.without_override(copy).each(&) : copy
end

# The arguments to pass on for an optional parameter.
def Primitive.given(argument) = Primitive.undefined?(argument) ? [] : [argument]

def Primitive.element_count(collection)
  return Primitive.array_size(collection) if Primitive.kind_of?(collection, Array)
  return Primitive.range_size(collection) if Primitive.kind_of?(collection, Range)
  Primitive.hash_size(Primitive.kind_of?(collection, Set) ? Primitive.set_table(collection) : collection)
end

# Enumerator's own methods pass over a subclass's `each`.
def Primitive.without_override(enumerator)
  return enumerator if Primitive.core_method?(enumerator, :each) || !Primitive.get_ivar(enumerator, :receiver)
  Primitive.copy_call(Primitive.allocate(Enumerator), enumerator)
end

def Primitive.copy_call(copy, original)
  Primitive.copy_variables(copy, original, :receiver, :method, :arguments, :keywords, :size, :stage, :generator,
                           :cursor)
end

def Primitive.each_counted(enumerator, index)
  index -= 1
  Primitive.each_answering(Primitive.without_override(enumerator)) { |element| yield element, index += 1 }
end

# "(1, by: 2)", or nothing.
def Primitive.inspect_arguments(arguments, keywords)
  all = [*arguments]
  all << keywords if keywords
  last = all[-1]
  named = Primitive.kind_of?(last, Hash) && !last.empty? && last.keys.all?(Symbol) ? all.pop : nil
  parts = Primitive.array_map(all) { |argument| Primitive.inspect(argument) }
  parts << Primitive.inspect(Primitive.hash_copy(named))[1..-2] if named
  parts.empty? ? "" : "(#{Primitive.array_join(parts, ", ")})"
end

def Primitive.generate_for_nobody(generator, arguments)
  generator.each(*arguments) { Primitive.raise(LocalJumpError, "no block given (yield)") }
end
