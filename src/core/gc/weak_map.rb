# frozen_string_literal: true

# The methods of the weak maps.
module ObjectSpace
  class WeakMap
    include Enumerable

    def [](key) = Primitive.nil_if_undefined(Primitive.weak_value(self, key))
    def key?(key) = !Primitive.undefined?(Primitive.weak_value(self, key))
    def delete(key, &) = Primitive.weak_delete(self, key, &)
    def keys = Primitive.weak_pairs(self).map(&:first)
    def values = Primitive.weak_pairs(self).map(&:last)

    def each
      Primitive.weak_pairs(self).each { |key, value| yield key, value }
      self
    end

    def each_key
      Primitive.weak_pairs(self).each { |key, _| yield key }
      self
    end

    def each_value
      Primitive.weak_pairs(self).each { |_, value| yield value }
      self
    end

    def inspect
      entries = Primitive.weak_pairs(self).map do |pair|
        pair.map { |part| Primitive.object_id(part) % 8 == 0 && part ? Primitive.default_to_s(part) : part.inspect }
            .join(" => ")
      end
      Primitive.default_to_s(self).chop << "#{": " unless entries.empty?}#{entries.join(", ")}>"
    end

    alias include? key?
    alias member? key?
    alias length size
    alias each_pair each
  end

  class WeakKeyMap
    def [](key) = Primitive.nil_if_undefined(Primitive.weak_value(self, key))
    def getkey(key) = Primitive.nil_if_undefined(Primitive.weak_key(self, key))
    def key?(key) = !Primitive.undefined?(Primitive.weak_value(self, key))
    def delete(key, &) = Primitive.weak_delete(self, key, &)
    def inspect = Primitive.default_to_s(self).chop << " size=#{Primitive.weak_size(self)}>"
  end
end

def Primitive.nil_if_undefined(value) = Primitive.undefined?(value) ? nil : value
def Primitive.weak_pairs(map) = Primitive.weak_contents(map).each_slice(2).to_a

def Primitive.weak_delete(map, key)
  value = Primitive.weak_remove(map, key)
  return value unless Primitive.undefined?(value)

  yield key if defined?(yield)
end
