# frozen_string_literal: true

# Currying and composition.

def Primitive.check_callable(callable)
  return callable if Primitive.kind_of?(callable, Proc) || Primitive.responds_to?(callable, :call, true)

  raise TypeError, "callable object is expected"
end

def Primitive.compose(first, second, as_lambda)
  return ->(*arguments, **keywords, &block) { second.call(first.call(*arguments, **keywords, &block)) } if as_lambda

  proc { |*arguments, **keywords, &block| second.call(first.call(*arguments, **keywords, &block)) }
end

def Primitive.curry(target, count, collected)
  return ->(*more, &block) { Primitive.apply_curried(target, count, collected + more, &block) } if target.lambda?

  proc { |*more, &block| Primitive.apply_curried(target, count, collected + more, &block) }
end

def Primitive.apply_curried(target, count, collected, &)
  return target.call(*collected, &) if collected.size >= count

  Primitive.warn(:always, "given block not used") if defined?(yield)
  Primitive.curry(target, count, collected)
end

def Primitive.check_curried_count(target, count, minimum)
  kinds = target.parameters.map(&:first)
  takes_keywords = kinds.include?(:key) || kinds.include?(:keyreq) || kinds.include?(:keyrest)
  maximum = kinds.count(:req) + kinds.count(:opt) + (takes_keywords ? 1 : 0) unless kinds.include?(:rest)
  return if count >= minimum && (!maximum || count <= maximum)

  expected = maximum ? [minimum, maximum].uniq.join("..") : "#{minimum}+"
  raise ArgumentError, "wrong number of arguments (given #{count}, expected #{expected})"
end

class Proc
  def curry(count = nil)
    minimum = arity < 0 ? -arity - 1 : arity
    count = Primitive.nil?(count) ? minimum : Primitive.to_long(count)
    Primitive.check_curried_count(self, count, minimum) if lambda?
    Primitive.curry(self, count, [])
  end

  def >>(other) = Primitive.compose(self, Primitive.check_callable(other), lambda?)

  def <<(other)
    Primitive.compose(Primitive.check_callable(other), self, !Primitive.kind_of?(other, Proc) || other.lambda?)
  end
end
