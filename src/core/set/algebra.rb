# Sets as wholes: comparing, combining and dividing them.
class Set
  def ==(other)
    return true if Primitive.same?(self, other)
    return false unless Primitive.kind_of?(other, Set)
    table = Primitive.set_table(other)
    @table.compare_by_identity? == table.compare_by_identity? && @table == table
  end

  def subset?(other) = @table <= Primitive.set_operand(other)
  def superset?(other) = @table >= Primitive.set_operand(other)
  def proper_subset?(other) = @table < Primitive.set_operand(other)
  def proper_superset?(other) = @table > Primitive.set_operand(other)

  def <=>(other)
    return nil unless Primitive.kind_of?(other, Set)
    table = Primitive.set_table(other)
    order = @table.size <=> table.size
    (order > 0 ? @table >= table : @table <= table) ? order : nil
  end

  def intersect?(other) = Primitive.sets_intersect?(self, other)
  def disjoint?(other) = !Primitive.sets_intersect?(self, other)

  def |(other) = Primitive.set_merge(Primitive.dup(self), other)
  def -(other) = Primitive.set_subtract(Primitive.dup(self), other)

  def &(other)
    result = Primitive.allocate(Primitive.class_of(self))
    if Primitive.kind_of?(other, Set)
      theirs = Primitive.set_table(other)
      smaller, larger = theirs.size >= @table.size ? [@table, theirs] : [theirs, @table]
      return Primitive.set_add_common_keys(result, smaller, larger)
    end
    table = Primitive.set_table(result)
    Primitive.each_entry(other) { |element| Primitive.set_add(result, table, element) if @table.key?(element) }
    result
  end

  def ^(other)
    result = Primitive.dup(self)
    other = Primitive.set_merge(Set.new, other) unless Primitive.kind_of?(other, Set)
    Primitive.set_toggle_keys(result, Primitive.set_table(other))
  end

  def flatten = Primitive.set_flatten(Primitive.allocate(Primitive.class_of(self)), self)

  def flatten! = Primitive.hash_keys(@table).any?(Set) ? replace(flatten) : nil

  def classify(&) = defined?(yield) ? Primitive.set_classify(self, &) : Primitive.counted_enumerator(self, :classify)

  def divide(&block)
    return Primitive.counted_enumerator(self, :divide) unless block
    return Set.new(Primitive.set_classify(self, &block).values) unless block.arity == 2
    Set.new(Primitive.connected_groups(Primitive.hash_keys(@table), &block)) do |group|
      Primitive.set_merge(Primitive.allocate(Primitive.class_of(self)), group)
    end
  end

  alias eql? ==
  alias <= subset?
  alias >= superset?
  alias < proper_subset?
  alias > proper_superset?
  alias + |
  alias union |
  alias difference -
  alias intersection &
end

def Primitive.set_operand(other)
  Primitive.kind_of?(other, Set) ? Primitive.set_table(other) : Primitive.raise(ArgumentError, "value must be a set")
end

def Primitive.sets_intersect?(set, other)
  unless Primitive.kind_of?(other, Set)
    Primitive.raise(ArgumentError, "value must be enumerable") unless Primitive.kind_of?(other, Enumerable)
    return other.__send__(:any?, set)
  end
  smaller = Primitive.set_table(set)
  larger = Primitive.set_table(other)
  smaller, larger = larger, smaller if Primitive.hash_size(smaller) > Primitive.hash_size(larger)
  Primitive.hash_each_key(smaller) { |element| return true if Primitive.hash_key?(larger, element) }
  false
end

def Primitive.set_classify(set)
  groups = {}
  klass = Primitive.class_of(set)
  Primitive.hash_each_key(Primitive.set_table(set)) do |element|
    key = yield element
    group = Primitive.hash_find(groups, key)
    group = Primitive.hash_store(groups, key, Primitive.allocate(klass)) if Primitive.undefined?(group)
    Primitive.set_add(group, Primitive.set_table(group), element)
  end
  groups
end

def Primitive.set_flatten(result, set)
  Primitive.guard_recursion(:flatten, set) do |recursive|
    Primitive.raise(ArgumentError, "tried to flatten recursive Set") if recursive
    elements = Primitive.hash_keys(Primitive.set_table(set))
    next Primitive.set_add_elements(result, elements) unless elements.any?(Set)
    Primitive.hash_each_key(Primitive.set_table(set)) do |element|
      next Primitive.set_flatten(result, element) if Primitive.kind_of?(element, Set)
      Primitive.set_add(result, Primitive.set_table(result), element)
    end
  end
  result
end

# Two elements belong together if the block relates them both ways, directly or through others.
def Primitive.connected_groups(elements)
  size = Primitive.array_size(elements)
  leaders = Array.new(size) { |index| index }
  leader_of = proc do |index|
    index = leaders[index] = leaders[leaders[index]] while leaders[index] != index
    index
  end
  size.times do |first|
    (first + 1).upto(size - 1) do |second|
      related = yield(elements[first], elements[second]) && yield(elements[second], elements[first])
      leaders[leader_of.call(second)] = leader_of.call(first) if related
    end
  end
  size.times.group_by(&leader_of).values.map { |indices| elements.values_at(*indices) }
end
