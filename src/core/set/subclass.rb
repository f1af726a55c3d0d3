# Subclasses of Set date from when it was a library, and expect that overriding `initialize`, `add`, `delete` and
# `include?` changes every other method too.
class Set
  module SubclassCompatible
    module ClassMethods
      def [](*elements) = new(elements)
    end

    def initialize(source = nil)
      return if Primitive.nil?(source)
      defined?(yield) ? Primitive.each_entry(source) { |element| add(yield(element)) } : merge(source)
    end

    def merge(*sources, **nil)
      sources.each do |source|
        source.instance_of?(self.class) ? super(source) : Primitive.each_entry(source) { |element| add(element) }
      end
      self
    end

    def replace(source)
      return super if source.instance_of?(self.class)
      Primitive.check_enumerable(source)
      clear
      merge(source)
    end

    def subtract(source)
      Primitive.each_entry(source) { |element| delete(element) }
      self
    end

    def add?(element) = include?(element) ? nil : add(element)
    def delete?(element) = include?(element) ? delete(element) : nil
    def delete_if(&) = defined?(yield) ? subtract(select(&)) : super
    def keep_if(&) = defined?(yield) ? subtract(reject(&)) : super
    def reject!(&) = defined?(yield) ? Primitive.unless_same_size(size, delete_if(&)) : super
    def select!(&) = defined?(yield) ? Primitive.unless_same_size(size, keep_if(&)) : super
    def collect!(&) = defined?(yield) ? replace(map(&).inject(self.class.new, :<<)) : super
    def flatten = self.class.new.merge(super.to_a)
    def classify(&) = defined?(yield) ? group_by(&).transform_values { |group| self.class.new.merge(group) } : super

    def |(other) = dup.merge(other)

    def &(other)
      common = self.class.new
      Primitive.each_entry(other) { |element| common.add(element) if include?(element) }
      common
    end

    def ^(other)
      result = self.class.new(other)
      each { |element| result.delete?(element) || result.add(element) }
      result
    end

    def inspect = Primitive.inspect_set(self, "#<#{Primitive.module_name(Primitive.class_of(self))}: {", "}>")

    def pretty_print(printer)
      printer.group(1, "#<#{self.class.name}:", ">") do
        printer.breakable
        printer.group(1, "{", "}") { printer.seplist(self) { |element| printer.pp(element) } }
      end
    end

    def pretty_print_cycle(printer) = printer.text("#<#{self.class.name}: {#{"..." unless empty?}}>")

    alias filter! select!
    alias map! collect!
    alias + |
    alias union |
    alias intersection &
    alias to_s inspect
  end
  private_constant :SubclassCompatible

  def self.inherited(subclass)
    return unless Primitive.same?(self, Set)
    subclass.include(SubclassCompatible).extend(SubclassCompatible::ClassMethods)
  end
  private_class_method :inherited
end

def Primitive.unless_same_size(size_before, set) = set.size == size_before ? nil : set
