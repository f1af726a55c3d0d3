# frozen_string_literal: true

class Set
  # Subclasses of Set date from when it was a library, and expect that overriding `initialize`, `add`, `delete`, `each`,
  # `size` and `include?` changes every other method too. Set loads this when it gets its first subclass.
  module SubclassCompatible
    # What a subclass is extended with.
    module ClassMethods
      def [](*elements) = new(elements)
    end

    # Apart, so that their names cannot meet those of a subclass.
    module Helpers
      def self.foreign?(set, other) = !other.instance_of?(set.class) && other.is_a?(Set)

      def self.if_resized(set)
        before = set.size
        yield
        set unless set.size == before
      end
    end
    private_constant :Helpers

    def initialize(source = nil)
      return if source.nil?

      block_given? ? do_with_enum(source) { |element| add(yield(element)) } : merge(source)
    end

    def merge(*sources, **nil)
      sources.each do |source|
        source.instance_of?(self.class) ? super(source) : do_with_enum(source) { |element| add(element) }
      end
      self
    end

    def replace(source)
      return super if source.instance_of?(self.class)

      do_with_enum(source)
      clear
      merge(source)
    end

    def subtract(source)
      do_with_enum(source) { |element| delete(element) }
      self
    end

    def add?(element) = include?(element) ? nil : add(element)
    def delete?(element) = include?(element) ? delete(element) : nil

    def delete_if(&)
      return enum_for(:delete_if) { size } unless block_given?

      select(&).each { |element| delete(element) }
      self
    end

    def keep_if(&)
      return enum_for(:keep_if) { size } unless block_given?

      reject(&).each { |element| delete(element) }
      self
    end

    def reject!(&) = block_given? ? Helpers.if_resized(self) { delete_if(&) } : enum_for(:reject!) { size }
    def select!(&) = block_given? ? Helpers.if_resized(self) { keep_if(&) } : enum_for(:select!) { size }

    def collect!
      return enum_for(:collect!) { size } unless block_given?

      mapped = self.class.new
      each { |element| mapped << yield(element) }
      replace(mapped)
    end

    def classify
      return enum_for(:classify) { size } unless block_given?

      groups = {}
      each { |element| (groups[yield(element)] ||= self.class.new).add(element) }
      groups
    end

    def flatten = self.class.new.flatten_merge(self)
    def flatten! = any?(Set) ? replace(flatten) : nil
    def join(separator = nil) = to_a.join(separator)

    def |(other) = dup.merge(other)
    def -(other) = dup.subtract(other)

    def &(other)
      common = self.class.new
      if !other.is_a?(Set)
        do_with_enum(other) { |element| common.add(element) if include?(element) }
      else
        smaller, larger = other.size > size ? [self, other] : [other, self]
        smaller.each { |element| common.add(element) if larger.include?(element) }
      end
      common
    end

    def ^(other)
      result = self.class.new(other)
      each { |element| result.delete?(element) || result.add(element) }
      result
    end

    def ==(other)
      return true if equal?(other)
      return super if other.instance_of?(self.class)

      other.is_a?(Set) && size == other.size && other.all? { |element| include?(element) }
    end

    def eql?(other) = other.is_a?(Set) && super

    def subset?(other) = Helpers.foreign?(self, other) ? size <= other.size && all?(other) : super
    def proper_subset?(other) = Helpers.foreign?(self, other) ? size < other.size && all?(other) : super
    def superset?(other) = Helpers.foreign?(self, other) ? size >= other.size && other.all?(self) : super
    def proper_superset?(other) = Helpers.foreign?(self, other) ? size > other.size && other.all?(self) : super

    def <=>(other)
      return nil unless other.is_a?(Set)

      order = size <=> other.size
      return (0 if self == other) if order == 0

      order if order == 1 ? proper_superset?(other) : proper_subset?(other)
    end

    def intersect?(other)
      case other
      when Set then size < other.size ? any?(other) : other.any?(self)
      when Enumerable then other.any?(self)
      else raise ArgumentError, "value must be enumerable"
      end
    end

    def disjoint?(other) = !intersect?(other)

    def inspect
      open = Thread.current[:__inspect_key__] ||= []
      return "#<#{self.class.name}: {...}>" if open.include?(object_id)

      begin
        open.push(object_id)
        "#<#{self.class}: {#{to_a.inspect[1..-2]}}>"
      ensure
        open.pop
      end
    end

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
    alias difference -
    alias intersection &
    alias <= subset?
    alias < proper_subset?
    alias >= superset?
    alias > proper_superset?
    alias to_s inspect

    # Subclasses call these two by name.

    protected

    def flatten_merge(set, finished = {})
      set.each do |element|
        next add(element) unless element.is_a?(Set)
        next if finished[id = element.object_id]
        raise ArgumentError, "tried to flatten recursive Set" if finished.key?(id)

        finished[id] = false
        flatten_merge(element, finished)
        finished[id] = true
      end
      self
    end

    private

    def do_with_enum(source, &)
      name = %i[each_entry each].find { |candidate| source.respond_to?(candidate) }
      raise ArgumentError, "value must be enumerable" unless name

      source.__send__(name, &) if block_given?
    end
  end
  private_constant :SubclassCompatible
end
