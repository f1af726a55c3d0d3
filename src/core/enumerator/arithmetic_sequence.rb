class Enumerator
  # What Numeric#step and Range#step return.
  class ArithmeticSequence < Enumerator
    class << self
      undef_method :new

      def allocate = Primitive.raise(TypeError, "allocator undefined for #{Primitive.module_name(self)}")
    end

    def begin = @begin
    def end = @end
    def step = @step
    def exclude_end? = @exclude_end

    def each(&)
      return self unless defined?(yield)
      if Primitive.floating_sequence?(@begin, @end, @step)
        Primitive.float_step(@begin, @end, @step, @exclude_end, &)
        return self
      end
      number = @begin
      step = @step
      remaining = Primitive.nil?(@end) ? nil : Primitive.sequence_size(number, @end, step, @exclude_end)
      while !remaining || (remaining -= 1) >= 0
        yield number
        number += step
      end
      self
    end

    def size
      return Primitive.float_step_size(@begin, @end, @step, @exclude_end) if Primitive.floating_sequence?(@begin, @end,
                                                                                                          @step)
      Primitive.nil?(@end) ? Float::INFINITY : Primitive.sequence_size(@begin, @end, @step, @exclude_end)
    end

    def first(count = Primitive.undefined)
      return super unless Primitive.undefined?(count)
      return @begin if Primitive.nil?(@begin) || Primitive.nil?(@end)
      Primitive.order_by(@begin, @end) * Primitive.order_by(@step, 0) > 0 ? nil : @begin
    end

    def last(count = Primitive.undefined)
      Primitive.raise(RangeError, "cannot get the last element of endless arithmetic sequence") if Primitive.nil?(@end)
      size = Primitive.sequence_size(@begin, @end, @step, @exclude_end)
      return size == 0 ? nil : @begin + (@step * (size - 1)) if Primitive.undefined?(count)
      count = Primitive.to_int(count)
      Primitive.raise(ArgumentError, "negative array size") if count < 0
      skipped = count < size ? size - count : 0
      Array.new(size - skipped) { |index| @begin + (@step * (skipped + index)) }
    end

    def ==(other)
      Primitive.kind_of?(other, ArithmeticSequence) &&
        [@begin, @end, @step, @exclude_end] == [other.begin, other.end, other.step, other.exclude_end?]
    end

    def hash = [@begin, @end, @step, @exclude_end].hash

    def inspect
      receiver = Primitive.to_s(@receiver)
      receiver = "(#{receiver})" if Primitive.kind_of?(@receiver, Range)
      Primitive.binary_if_ascii("(#{receiver}.#{@method}#{Primitive.inspect_arguments(@arguments, nil)})")
    end

    alias === ==
    alias eql? ==
  end
end

def Primitive.arithmetic_sequence(receiver, method, arguments, from, to, step, exclusive)
  sequence = Primitive.allocate(Enumerator::ArithmeticSequence)
  Primitive.set_ivar(sequence, :receiver, receiver)
  Primitive.set_ivar(sequence, :method, method)
  Primitive.set_ivar(sequence, :arguments, arguments)
  Primitive.set_ivar(sequence, :begin, from)
  Primitive.set_ivar(sequence, :end, to)
  Primitive.set_ivar(sequence, :step, step)
  Primitive.set_ivar(sequence, :exclude_end, exclusive ? true : false)
  sequence
end

def Primitive.floating_sequence?(from, to, step)
  (Primitive.float?(from) || Primitive.float?(to) || Primitive.float?(step)) && !Primitive.kind_of?(step, Complex)
end

def Primitive.sequence_size(from, to, step, exclusive)
  return Float::INFINITY if step == 0
  steps = (to - from).div(step)
  return 0 if steps < 0
  exclusive && from + (steps * step) == to ? steps : steps + 1
end
