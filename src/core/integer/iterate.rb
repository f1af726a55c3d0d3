# frozen_string_literal: true

class Integer
  def times
    return Primitive.times_enumerator(self) unless defined?(yield)

    index = 0
    while index < self
      yield index
      index += 1
    end
    self
  end

  def upto(limit)
    return Primitive.counting_enumerator(self, :upto, limit, 1) unless defined?(yield)

    number = self
    until number > limit
      yield number
      number += 1
    end
    self
  end

  def downto(limit)
    return Primitive.counting_enumerator(self, :downto, limit, -1) unless defined?(yield)

    number = self
    until number < limit
      yield number
      number -= 1
    end
    self
  end
end

def Primitive.times_enumerator(count) = Primitive.enumerator(count, :times) { count < 0 ? 0 : count }

def Primitive.counting_enumerator(from, name, limit, step)
  Primitive.enumerator(from, name, limit) do
    Primitive.raise_comparison_failed(from, limit) if Primitive.nil?(limit)
    Primitive.step_size(from, limit, step, false)
  end
end
