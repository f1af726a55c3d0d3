# frozen_string_literal: true

# SystemCallError, and turning the results of system calls into exceptions.
class SystemCallError
  def self.new(*arguments, **, &)
    if Primitive.same?(self, SystemCallError) && (number = Primitive.errno_argument(arguments))
      klass = Primitive.errno_class(Primitive.to_long(number))
      return klass.new(*(arguments.size == 1 ? [] : [arguments[0], arguments[2]])) if klass && arguments.size <= 3
    end
    super
  end

  def self.===(other)
    return true if Primitive.kind_of?(other, self)
    return false if Primitive.same?(self, SystemCallError)
    return false unless Primitive.kind_of?(other, SystemCallError) || Primitive.responds_to?(other, :errno)

    (Primitive.get_ivar(other, :errno) || other.errno) == self::Errno
  end

  def initialize(*arguments)
    klass = Primitive.class_of(self)
    if Primitive.same?(klass, SystemCallError)
      Primitive.check_argument_count(arguments, 1, 3)
      @errno = Primitive.errno_argument(arguments)
      detail, _, location = arguments unless @errno && arguments.size == 1
    else
      Primitive.check_argument_count(arguments, 0, 2)
      @errno = klass::Errno
      detail, location = arguments
    end
    text = @errno.nil? ? +"unknown error" : Primitive.errno_text(Primitive.c_int(@errno))
    unless detail.nil?
      detail = Primitive.to_str(detail)
      text << " @ " << Primitive.to_s(location) unless location.nil?
      text << " - " << detail
    end
    super(text)
  end

  def errno = @errno
end

def Primitive.errno_argument(arguments)
  arguments.size == 1 && Primitive.fixnum?(arguments[0]) ? arguments[0] : arguments[1]
end

def Primitive.check_argument_count(arguments, minimum, maximum)
  return if arguments.size >= minimum && arguments.size <= maximum

  expected = minimum == maximum ? minimum : "#{minimum}..#{maximum}"
  Primitive.raise(ArgumentError, "wrong number of arguments (given #{arguments.size}, expected #{expected})")
end

# The location is the name that CRuby's message has after its "@", which programs match on.
def Primitive.check_call(result, detail = nil, location = nil)
  Primitive.fixnum?(result) && result < 0 ? Kernel.raise(SystemCallError.new(detail, -result, location)) : result
end

def Primitive.failed_with?(result, error_class) = Primitive.same?(result, -error_class::Errno)

def Primitive.boolean_argument(value, name)
  return value if Primitive.same?(value, true) || Primitive.same?(value, false)

  Primitive.raise(ArgumentError, "expected true or false as #{name}: #{Primitive.inspect(value)}")
end
