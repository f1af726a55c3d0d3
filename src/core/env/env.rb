# frozen_string_literal: true

ENV = Primitive.declare_shareable(Object.new)

# The environment, in the manner of a Hash. Iterating works on a copy.
class << ENV
  include Enumerable

  def [](name) = Primitive.getenv(name)

  def []=(name, value)
    Primitive.setenv(name, value)
  end

  def include?(name) = !Primitive.getenv(name).nil?
  def values_at(*names) = names.map { |name| Primitive.getenv(name) }

  def fetch(name, default = Primitive.undefined)
    if defined?(yield) && !Primitive.undefined?(default)
      Primitive.warn(:always, "block supersedes default value argument")
    end
    value = Primitive.getenv(name)
    return value if value
    return yield name if defined?(yield)
    return default unless Primitive.undefined?(default)

    Kernel.raise KeyError.new(%(key not found: "#{name}"), receiver: self, key: name)
  end

  def assoc(name)
    name = Primitive.to_str(name)
    value = Primitive.getenv(name)
    [name, value] if value
  end

  def rassoc(value)
    value = Primitive.try_convert(value, String, :to_str)
    name = value && Primitive.environment_name_of(value)
    [name, value] if name
  end

  def key(value) = Primitive.environment_name_of(Primitive.to_str(value))

  def value?(value)
    value = Primitive.try_convert(value, String, :to_str)
    value && !Primitive.environment_name_of(value).nil?
  end

  def to_a = Primitive.environment_pairs
  def to_hash = Primitive.environment_pairs.to_h
  def to_h(&) = Primitive.environment_pairs.to_h.to_h(&)
  def keys = Primitive.environment_pairs.map(&:first)
  def values = Primitive.environment_pairs.map(&:last)
  def size = Primitive.environment_pairs.size
  def empty? = Primitive.environment_pairs.empty?
  def invert = Primitive.environment_pairs.to_h.invert
  def except(*names) = Primitive.environment_pairs.to_h.except(*names.map { |name| Primitive.to_str(name) })
  def slice(*names) = names.to_h { |name| [name, Primitive.getenv(name)] }.compact

  def each_pair(&)
    return Primitive.environment_enumerator(:each_pair) unless defined?(yield)

    Primitive.environment_pairs.to_h.each_pair(&)
    self
  end

  def each_key(&) = defined?(yield) ? keys.each(&) && self : Primitive.environment_enumerator(:each_key)
  def each_value(&) = defined?(yield) ? values.each(&) && self : Primitive.environment_enumerator(:each_value)
  def select(&) = defined?(yield) ? to_hash.select(&) : Primitive.environment_enumerator(:select)
  def reject(&) = defined?(yield) ? to_hash.reject(&) : Primitive.environment_enumerator(:reject)
  def select!(&) = defined?(yield) ? Primitive.filter_environment(true, &) : Primitive.environment_enumerator(:select!)
  def reject!(&) = defined?(yield) ? Primitive.filter_environment(false, &) : Primitive.environment_enumerator(:reject!)

  def keep_if(&)
    defined?(yield) ? Primitive.filter_environment(true, &) || self : Primitive.environment_enumerator(:keep_if)
  end

  def delete_if(&)
    defined?(yield) ? Primitive.filter_environment(false, &) || self : Primitive.environment_enumerator(:delete_if)
  end

  def delete(name)
    text = Primitive.to_str(name)
    value = Primitive.getenv(text)
    Primitive.setenv(text, nil)
    value || (yield name if defined?(yield))
  end

  def shift
    pair = Primitive.environment_pairs.first
    Primitive.setenv(pair[0], nil) if pair
    pair
  end

  def clear = Primitive.filter_environment(true) { false } || self

  def merge!(*hashes)
    hashes.each do |hash|
      next if Primitive.same?(hash, self) && !defined?(yield)

      Primitive.to_hash(hash).each do |name, value|
        old = Primitive.getenv(name) if defined?(yield)
        Primitive.setenv(name, old ? yield(name, old, value) : value)
      end
    end
    self
  end

  def replace(hash)
    stale = keys
    Primitive.to_hash(hash).each do |name, value|
      name = Primitive.to_str(name)
      Primitive.setenv(name, Primitive.to_str(value))
      stale.delete(name)
    end
    stale.each { |name| Primitive.setenv(name, nil) }
    self
  end

  def rehash = nil
  def to_s = "ENV".encode(Encoding::US_ASCII)
  def inspect = Primitive.binary_if_ascii(to_hash.inspect)
  def freeze = Primitive.raise(TypeError, "ENV cannot be frozen")
  def dup = Primitive.raise(TypeError, "Cannot dup ENV, use ENV.to_h to get a copy of ENV as a hash")

  def clone(freeze: nil)
    if freeze && !Primitive.same?(freeze, true)
      Primitive.raise(ArgumentError, "unexpected value for freeze: #{Primitive.class_of(freeze)}")
    end
    Primitive.raise(TypeError, "Cannot clone ENV, use ENV.to_h to get a copy of ENV as a hash")
  end

  alias store []=
  alias member? include?
  alias key? include?
  alias has_key? include?
  alias has_value? value?
  alias length size
  alias each each_pair
  alias filter select
  alias filter! select!
  alias update merge!
end

def Primitive.environment_enumerator(name) = Primitive.enumerator(ENV, name) { Primitive.environment_pairs.size }
def Primitive.environment_name_of(value) = Primitive.environment_pairs.find { |_, other| other.b == value.b }&.first

# ENV if it removed anything, or nil.
def Primitive.filter_environment(keeps)
  removed = Primitive.environment_pairs.count do |name, value|
    (yield(name, value) ? !keeps : keeps) && !Primitive.setenv(name, nil)
  end
  ENV if removed > 0
end
