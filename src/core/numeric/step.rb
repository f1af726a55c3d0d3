# frozen_string_literal: true

class Numeric
  # `by:` and `to:` arrive as a last Hash, which keeps the parameters simple enough to inline.
  def step(limit = Primitive.undefined, step = Primitive.undefined, keywords = Primitive.undefined, &block)
    stride = Primitive.undefined?(step) ? 1 : step
    counts = Primitive.fixnum?(self) && Primitive.fixnum?(limit) && Primitive.fixnum?(stride) && stride != 0
    unless counts && Primitive.undefined?(keywords) && defined?(yield)
      return Primitive.step_generally(self, limit, step, keywords, &block)
    end

    number = self
    while stride > 0 ? number <= limit : number >= limit
      yield number
      number += stride
    end
    self
  end
end

def Primitive.step_generally(from, first, second, third, &block)
  arguments = []
  arguments << first unless Primitive.undefined?(first)
  arguments << second unless Primitive.undefined?(second)
  arguments << third unless Primitive.undefined?(third)
  limit, step = Primitive.step_operands(arguments, block ? true : false)
  Primitive.raise(ArgumentError, "step can't be 0") if Primitive.equal?(step, 0)
  unless block
    if (Primitive.nil?(limit) || Primitive.kind_of?(limit, Numeric)) && Primitive.kind_of?(step, Numeric)
      return Primitive.arithmetic_sequence(from, :step, arguments, from, limit, step, false)
    end
    return Primitive.enumerator(from, :step, *arguments) { Primitive.step_size(from, limit, step, false) }
  end
  Primitive.step_between(from, limit, step, &block)
  from
end

def Primitive.step_operands(arguments, iterating)
  positional = arguments.dup
  keywords = Primitive.kind_of?(positional.last, Hash) ? positional.pop : {}
  Primitive.raise(ArgumentError, "wrong number of arguments (given 3, expected 0..2)") if positional.size > 2
  limit, step = Primitive.step_keywords(**keywords)
  Primitive.raise(ArgumentError, "to is given twice") if keywords.key?(:to) && positional.size > 0
  Primitive.raise(ArgumentError, "step is given twice") if keywords.key?(:by) && positional.size > 1
  limit = positional[0] if positional.size > 0
  if positional.size > 1
    step = positional[1]
    Primitive.raise(TypeError, "step must be numeric") if iterating && Primitive.nil?(step)
  end
  [limit, Primitive.nil?(step) ? 1 : step]
end

def Primitive.step_keywords(to: nil, by: nil) = [to, by]

def Primitive.descending_step?(step)
  ascending = Primitive.call_if_possible(step, :>, 0)
  return !ascending unless Primitive.undefined?(ascending)
  Primitive.raise(TypeError, "0 can't be coerced into #{Primitive.class_of(step)}")
end

def Primitive.step_between(number, limit, step, &)
  descending = Primitive.descending_step?(step)
  counts = Primitive.fixnum?(number) && Primitive.fixnum?(step)
  limit = nil if counts && Primitive.float?(limit) && limit.infinite? == (descending ? -1 : 1)
  if Primitive.float?(number) || Primitive.float?(limit) || Primitive.float?(step)
    return Primitive.float_step(number, limit, step, false, &)
  end

  while Primitive.nil?(limit) || !(descending ? number < limit : number > limit)
    yield number
    number += step
  end
end

# How many values there are from `from` to `to`, for any numbers. `to` may be nil.
def Primitive.step_size(from, to, step, exclusive)
  descending = Primitive.descending_step?(step)
  return Float::INFINITY if Primitive.nil?(to)
  if Primitive.float?(from) || Primitive.float?(to) || Primitive.float?(step)
    return Primitive.float_step_size(from, to, step, exclusive)
  end
  return 0 if descending ? from < to : from > to

  count = (to - from).div(step)
  exclusive && from + (count * step) == to ? count : count + 1
end

def Primitive.float_step_limit(to, step)
  return Primitive.to_float(to) unless Primitive.nil?(to)

  step < 0 ? -Float::INFINITY : Float::INFINITY
end

# An Integer, or Infinity. It allows for the error in dividing the distance by the step.
def Primitive.float_step_size(from, to, step, exclusive)
  from = Primitive.to_float(from)
  step = Primitive.to_float(step)
  to = Primitive.float_step_limit(to, step)
  return Float::INFINITY if step == 0
  return (step > 0 ? from <= to : from >= to) ? 1 : 0 if step.infinite?

  steps = (to - from) / step
  return 0 unless exclusive ? steps > 0 : steps >= 0
  return steps if steps.infinite?

  error = (from.abs + to.abs + (to - from).abs) / step.abs * Float::EPSILON
  error = 0.5 if error > 0.5
  whole = exclusive ? (steps < 1 ? 0 : (steps - error).floor) : (steps + error).floor
  beyond = ((whole + 1) * step) + from
  order = from < to ? beyond <=> to : to <=> beyond
  whole = (whole + 1.0).to_i if from != to && (order < 0 || (order == 0 && !exclusive))
  (whole + 1.0).to_i
end

# Multiplies instead of adding, so that errors do not accumulate.
def Primitive.float_step(from, to, step, exclusive)
  from = Primitive.to_float(from)
  step = Primitive.to_float(step)
  to = Primitive.float_step_limit(to, step)
  count = Primitive.float_step_size(from, to, step, exclusive)
  return (yield from if count > 0) if step.infinite?

  index = 0
  while index < count
    number = (index * step) + from
    yield !exclusive && (step > 0 ? number > to : step < 0 && number < to) ? to : number
    index += 1
  end
end
