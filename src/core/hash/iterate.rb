# The Hash methods that yield. They walk its entries by position, which holds still during an iteration.
class Hash
  alias to_s inspect

  def freeze = Primitive.freeze(self)

  def fetch(key, fallback = Primitive.undefined)
    if defined?(yield) && !Primitive.undefined?(fallback)
      Primitive.warn(:always, "block supersedes default value argument")
    end
    value = Primitive.hash_find(self, key)
    return value unless Primitive.undefined?(value)
    return yield(key) if defined?(yield)
    Primitive.undefined?(fallback) ? Primitive.raise_missing_key(self, key) : fallback
  end

  def fetch_values(*keys)
    Primitive.array_map(keys) do |key|
      value = Primitive.hash_find(self, key)
      next value unless Primitive.undefined?(value)
      defined?(yield) ? yield(key) : Primitive.raise_missing_key(self, key)
    end
  end

  def each(&)
    return Primitive.counted_enumerator(self, Primitive.called_name) unless defined?(yield)
    Primitive.spreads_pair?(false, &) ? Primitive.hash_each(self, &) : Primitive.hash_each_pair(self, &)
  end

  def each_key(&)
    defined?(yield) ? Primitive.hash_each_key(self, &) : Primitive.counted_enumerator(self, :each_key)
  end

  def each_value
    return Primitive.counted_enumerator(self, :each_value) unless defined?(yield)
    Primitive.hash_each_position(self) { |position| yield Primitive.hash_value_at(self, position) }
  end

  def any?(pattern = Primitive.undefined)
    if !Primitive.undefined?(pattern)
      Primitive.warn_unused_block if defined?(yield)
      Primitive.hash_each_pair(self) { |pair| return true if pattern === pair }
    elsif defined?(yield)
      Primitive.hash_each_pair(self) { |pair| return true if yield pair }
    else
      return Primitive.hash_size(self) > 0
    end
    false
  end

  def select(&)
    return Primitive.counted_enumerator(self, Primitive.called_name) unless defined?(yield)
    copy = Primitive.hash_copy(self)
    Primitive.hash_filter(copy, true, &) || copy
  end

  def reject(&)
    return Primitive.counted_enumerator(self, :reject) unless defined?(yield)
    copy = Primitive.hash_copy(self)
    Primitive.hash_filter(copy, false, &) || copy
  end

  def select!(&)
    defined?(yield) ? Primitive.hash_filter(self, true, &) : Primitive.counted_enumerator(self, Primitive.called_name)
  end

  def reject!(&)
    defined?(yield) ? Primitive.hash_filter(self, false, &) : Primitive.counted_enumerator(self, :reject!)
  end

  def keep_if(&)
    defined?(yield) ? Primitive.hash_filter(self, true, &) || self : Primitive.counted_enumerator(self, :keep_if)
  end

  def delete_if(&)
    defined?(yield) ? Primitive.hash_filter(self, false, &) || self : Primitive.counted_enumerator(self, :delete_if)
  end

  def transform_values(&)
    return Primitive.counted_enumerator(self, :transform_values) unless defined?(yield)
    Primitive.hash_transform_values(Primitive.hash_copy(self), &)
  end

  def transform_values!(&)
    defined?(yield) ? Primitive.hash_transform_values(self, &) : Primitive.counted_enumerator(self, :transform_values!)
  end

  def transform_keys(mapping = Primitive.undefined, &)
    return Primitive.counted_enumerator(self, :transform_keys) if Primitive.undefined?(mapping) && !defined?(yield)
    mapping = Primitive.undefined?(mapping) ? nil : Primitive.to_hash(mapping)
    result = {}
    Primitive.hash_each(self) { |key, value| Primitive.hash_store(result, Primitive.new_key(key, mapping, &), value) }
    result
  end

  def transform_keys!(mapping = Primitive.undefined, &)
    return Primitive.counted_enumerator(self, :transform_keys!) if Primitive.undefined?(mapping) && !defined?(yield)
    mapping = Primitive.undefined?(mapping) ? nil : Primitive.to_hash(mapping)
    Primitive.check_mutable(self)
    written = compare_by_identity? ? {}.compare_by_identity : {}
    Primitive.hash_each(Primitive.hash_copy(self)) do |key, value|
      new_key = Primitive.new_key(key, mapping, &)
      Primitive.hash_remove(self, key) unless Primitive.hash_key?(written, key)
      Primitive.hash_store(self, new_key, value)
      Primitive.hash_store(written, new_key, nil)
    end
    self
  end

  def to_h
    return Primitive.hash_to_plain(self) unless defined?(yield)
    result = {}
    Primitive.hash_each(self) { |key, value| Primitive.hash_store_pair(result, yield(key, value)) }
    result
  end

  def to_proc
    hash = self # instance_exec would give the lambda another self.
    ->(key) { Primitive.hash_get(hash, key) }
  end

  def flatten(depth = 1)
    depth = Primitive.to_long(depth)
    depth == 1 ? Primitive.hash_keys_and_values(self) : Primitive.array_flatten(Primitive.hash_to_a(self), depth)
  end

  alias each_pair each
  alias filter select
  alias filter! select!
end

def Primitive.hash_each_position(hash)
  position = -1
  Primitive.hash_begin_iteration(hash)
  begin
    yield position while (position = Primitive.hash_next(hash, position))
  ensure
    Primitive.hash_end_iteration(hash)
  end
  hash
end

# Yields the key and the value as two arguments. It is the hottest of these loops, so it has no block of its own.
def Primitive.hash_each(hash)
  position = -1
  Primitive.hash_begin_iteration(hash)
  begin
    while (position = Primitive.hash_next(hash, position))
      yield Primitive.hash_key_at(hash, position), Primitive.hash_value_at(hash, position)
    end
  ensure
    Primitive.hash_end_iteration(hash)
  end
  hash
end

def Primitive.hash_each_pair(hash) = Primitive.hash_each(hash) { |key, value| yield [key, value] }

def Primitive.hash_each_key(hash)
  Primitive.hash_each_position(hash) { |position| yield Primitive.hash_key_at(hash, position) }
end

# The Hash, or nil if it lost nothing.
def Primitive.hash_filter(hash, wanted)
  Primitive.check_mutable(hash)
  size = Primitive.hash_size(hash)
  Primitive.hash_each_position(hash) do |position|
    verdict = yield Primitive.hash_key_at(hash, position), Primitive.hash_value_at(hash, position)
    Primitive.hash_remove_at(hash, position) unless Primitive.same?(verdict ? true : false, wanted)
  end
  Primitive.hash_size(hash) == size ? nil : hash
end

def Primitive.hash_transform_values(hash)
  Primitive.check_mutable(hash)
  Primitive.hash_each_position(hash) do |position|
    Primitive.hash_store_at(hash, position, yield(Primitive.hash_value_at(hash, position)))
  end
end

def Primitive.new_key(key, mapping)
  mapped = mapping ? Primitive.hash_find(mapping, key) : Primitive.undefined
  return mapped unless Primitive.undefined?(mapped)
  defined?(yield) ? yield(key) : key
end

# One step of a to_h.
def Primitive.hash_store_pair(hash, element)
  pair = Primitive.array_try_convert(element)
  Primitive.raise(TypeError, "wrong element type #{Primitive.kind_name(element)} (expected array)") unless pair
  size = Primitive.array_size(pair)
  Primitive.raise(ArgumentError, "element has wrong array length (expected 2, was #{size})") unless size == 2
  Primitive.hash_store(hash, Primitive.array_at(pair, 0), Primitive.array_at(pair, 1))
end

def Primitive.raise_missing_key(hash, key)
  text = begin
    Primitive.inspect(key)
  rescue Exception
    Primitive.default_to_s(key)
  end
  text = "#{text[0, 62]}..." if text.length > 65
  Kernel.raise KeyError.new("key not found: #{text}", receiver: hash, key: key)
end
