# Shuffling and sampling. Both draw numbers exactly as CRuby does, so that a seed gives the same result.
class Array
  def shuffle(random: Random) = Primitive.array_shuffle(Primitive.array_copy(self), random)
  def shuffle!(random: Random) = Primitive.array_shuffle(self, random)

  def sample(count = Primitive.undefined, random: Random)
    count = Primitive.to_long(count) unless Primitive.undefined?(count)
    size = Primitive.array_size(self)
    return Primitive.array_at(self, size < 2 ? 0 : Primitive.random_index(random, size)) if Primitive.undefined?(count)
    Primitive.raise(ArgumentError, "negative sample number") if count < 0
    drawn = Primitive.array_sample(self, count > size ? size : count, random)
    Primitive.array_size(self) < size ? drawn.first(Primitive.array_size(self)) : drawn # The generator may shrink it.
  end
end

def Primitive.array_sample(array, count, random)
  size = Primitive.array_size(array)
  if count <= 10
    # Each draw counts only the positions that are still free.
    taken = []
    return Array.new(count) do |drawn|
      index = Primitive.random_index(random, size - drawn)
      place = 0
      while place < drawn && index >= taken[place]
        index += 1
        place += 1
      end
      taken.insert(place, index)
      Primitive.array_at(array, index)
    end
  end
  # The start of a shuffle, which notes the swaps instead of making them.
  moved = count > size / 16 ? Array.new(size) : Hash.new(capacity: count)
  Array.new(count) do |drawn|
    other = Primitive.random_index(random, size - drawn) + drawn
    index = moved[other] || other
    moved[other] = moved[drawn] || drawn
    Primitive.array_at(array, index)
  end
end
