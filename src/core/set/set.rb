module Enumerable
  def to_set(klass = Primitive.undefined, *arguments, &)
    return Set.new(self, &) if Primitive.undefined?(klass)
    Primitive.warn(:deprecated, "passing arguments to Enumerable#to_set is deprecated")
    klass.new(self, *arguments, &)
  end
end

# A Set's elements, one by one. They are the keys of @table, which the allocator makes.
class Set
  # Its subclasses behave like Set itself, where Set's own get SubclassCompatible.
  class CoreSet < Set; end

  def self.inherited(subclass)
    return unless Primitive.same?(self, Set)
    Kernel.require "set/subclass_compatible"
    subclass.include(SubclassCompatible).extend(SubclassCompatible::ClassMethods)
  end
  private_class_method :inherited

  def self.[](*elements) = Primitive.set_merge(Primitive.allocate(self), elements)

  def initialize(source = nil)
    Primitive.check_mutable(self)
    @table = {} if Primitive.hash_size(@table) > 0
    return self if Primitive.nil?(source)
    return Primitive.set_add_elements(self, source) if !defined?(yield) && Primitive.kind_of?(source, Array)
    Primitive.each_to_add(source) do |element|
      Primitive.set_add(self, @table, defined?(yield) ? yield(element) : element)
    end
    self
  end

  def initialize_copy(other)
    return self if Primitive.same?(self, other)
    @table = Primitive.hash_copy(Primitive.set_table(Primitive.check_copy(self, other)))
    self
  end

  def size = Primitive.hash_size(@table)
  def empty? = Primitive.hash_size(@table) == 0
  def include?(element) = Primitive.hash_key?(@table, element)
  def to_a = Primitive.hash_keys(@table)
  def join(separator = nil) = Primitive.array_join(Primitive.hash_keys(@table), separator)
  def compare_by_identity? = @table.compare_by_identity?

  def to_set(klass = Primitive.undefined, *arguments, &)
    plain = Primitive.undefined?(klass) || (Primitive.same?(klass, Set) && arguments.empty?)
    return self if plain && !defined?(yield) && Primitive.same?(Primitive.class_of(self), Set)
    super
  end

  def add(element)
    Primitive.set_add(self, @table, element)
    self
  end

  def add?(element) = Primitive.set_add(self, @table, element) ? self : nil

  def delete(element)
    Primitive.check_mutable(self)
    Primitive.hash_remove(@table, element)
    self
  end

  def delete?(element)
    Primitive.check_mutable(self)
    Primitive.undefined?(Primitive.hash_remove(@table, element)) ? nil : self
  end

  def clear
    Primitive.check_mutable(self)
    @table.clear
    self
  end

  def replace(source)
    Primitive.set_check_idle(self, "cannot replace set during iteration")
    if Primitive.kind_of?(source, Set)
      @table = Primitive.hash_copy(Primitive.set_table(source))
      return self
    end
    Primitive.check_enumerable(source)
    @table.clear
    Primitive.set_merge(self, source)
  end

  def merge(*sources, **nil)
    Primitive.set_check_idle(self, "cannot add to set during iteration")
    Primitive.array_each(sources) { |source| Primitive.set_merge(self, source) }
    self
  end

  def subtract(source) = Primitive.set_subtract(self, source)

  def compare_by_identity
    return self if @table.compare_by_identity?
    Primitive.set_check_idle(self, "compare_by_identity during iteration")
    @table.compare_by_identity
    self
  end

  def reset
    Primitive.set_check_idle(self, "reset during iteration")
    @table.rehash
    self
  end

  def each(&)
    return Primitive.counted_enumerator(self, :each) unless defined?(yield)
    Primitive.hash_each_key(@table, &)
    self
  end

  def select!(&) = defined?(yield) ? Primitive.set_filter(self, true, &) : Primitive.counted_enumerator(self, :select!)
  def reject!(&) = defined?(yield) ? Primitive.set_filter(self, false, &) : Primitive.counted_enumerator(self, :reject!)

  def keep_if(&)
    defined?(yield) ? Primitive.set_filter(self, true, &) || self : Primitive.counted_enumerator(self, :keep_if)
  end

  def delete_if(&)
    defined?(yield) ? Primitive.set_filter(self, false, &) || self : Primitive.counted_enumerator(self, :delete_if)
  end

  def collect!
    return Primitive.counted_enumerator(self, :collect!) unless defined?(yield)
    Primitive.check_mutable(self)
    mapped = Primitive.allocate(Set)
    Primitive.hash_each_key(@table) { |element| Primitive.set_add(mapped, Primitive.set_table(mapped), yield(element)) }
    @table = Primitive.set_table(mapped)
    self
  end

  def inspect
    Primitive.guard_recursion(:inspect, self) do |recursive|
      elements = recursive ? "[...]" : Primitive.array_inspect(Primitive.hash_keys(@table))
      Primitive.binary_if_ascii("#{Primitive.module_name(Primitive.class_of(self))}#{elements}")
    end
  end

  alias length size
  alias member? include?
  alias === include?
  alias << add
  alias filter! select!
  alias map! collect!
  alias to_s inspect
end

def Primitive.set_table(set) = Primitive.get_ivar(set, :table)

def Primitive.check_enumerable(source)
  return source if Primitive.responds_to?(source, :each_entry) || Primitive.responds_to?(source, :each)
  Primitive.raise(ArgumentError, "value must be enumerable")
end

def Primitive.each_entry(source, &)
  return Primitive.array_each(source, &) if Primitive.plain_array?(source)
  return Primitive.hash_each_key(Primitive.set_table(source), &) if Primitive.same?(Primitive.class_of(source), Set)
  name = Primitive.responds_to?(source, :each_entry) ? :each_entry : Primitive.check_enumerable(source) && :each
  Primitive.call_method(source, name, nil, nil, &)
end

def Primitive.each_to_add(source, &)
  Primitive.kind_of?(source, Array) ? Primitive.array_each(source, &) : Primitive.each_entry(source, &)
end

def Primitive.set_merge(set, source)
  return Primitive.set_add_keys(set, Primitive.set_table(source)) if Primitive.kind_of?(source, Set)
  return Primitive.set_add_elements(set, source) if Primitive.kind_of?(source, Array)
  table = Primitive.set_table(set)
  Primitive.each_entry(source) { |element| Primitive.set_add(set, table, element) }
  set
end

def Primitive.set_subtract(set, source)
  table = Primitive.set_table(Primitive.check_mutable(set))
  return Primitive.set_remove_keys(set, Primitive.set_table(source)) if Primitive.kind_of?(source, Set)
  Primitive.each_entry(source) { |element| Primitive.hash_remove(table, element) }
  set
end

# The Set, or nil if it lost nothing.
def Primitive.set_filter(set, wanted)
  Primitive.check_mutable(set)
  Primitive.hash_filter(Primitive.set_table(set), wanted) { |element, _| yield element } && set
end
