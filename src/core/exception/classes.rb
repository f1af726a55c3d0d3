# frozen_string_literal: true

# Exception, and the subclasses that carry more than a message.

class Exception
  def cause = @cause

  def inspect
    name = Primitive.module_name(Primitive.class_of(self))
    text = Primitive.to_s(self)
    return name if text.empty?

    text.include?("\n") ? "#<#{name}:#{text.inspect}>" : "#<#{name}: #{text}>"
  end

  def ==(other)
    return true if Primitive.same?(self, other)

    unless Primitive.same?(Primitive.class_of(self), Primitive.class_of(other))
      other = Primitive.ask_for_exception(other)
      return false unless Primitive.same?(Primitive.class_of(self), Primitive.class_of(other))
    end
    Primitive.equal?(message, other.message) && Primitive.equal?(backtrace, other.backtrace)
  end
end

def Primitive.ask_for_exception(object)
  exception = Primitive.call_if_possible(object, :exception)
  exception unless Primitive.undefined?(exception)
rescue Exception
  nil
end

def Primitive.required_detail(exception, name)
  value = Primitive.get_ivar(exception, name)
  return value if Primitive.has_ivar?(exception, name)

  Primitive.raise(ArgumentError, "no #{name} is available")
end

class NameError
  def initialize(message = nil, name = nil, receiver: Primitive.undefined)
    super(message)
    @name = name
    @receiver = receiver unless Primitive.undefined?(receiver)
  end

  def name = @name
  def receiver = Primitive.required_detail(self, :receiver)
end

class NoMethodError
  def initialize(message = nil, name = nil, args = nil, private_call = false, **)
    super(message, name, **)
    @args = args
    @private_call = private_call
  end

  def args = @args
  def private_call? = @private_call ? true : false
end

class FrozenError
  def initialize(message = nil, receiver: Primitive.undefined)
    super(message)
    @receiver = receiver unless Primitive.undefined?(receiver)
  end

  def receiver = Primitive.required_detail(self, :receiver)
end

class KeyError
  def initialize(message = nil, receiver: Primitive.undefined, key: Primitive.undefined)
    super(message)
    @receiver = receiver unless Primitive.undefined?(receiver)
    @key = key unless Primitive.undefined?(key)
  end

  def receiver = Primitive.required_detail(self, :receiver)
  def key = Primitive.required_detail(self, :key)
end

class NoMatchingPatternKeyError
  def initialize(message = nil, key: Primitive.undefined, matchee: Primitive.undefined)
    super(message)
    @key = key unless Primitive.undefined?(key)
    @matchee = matchee unless Primitive.undefined?(matchee)
  end

  def key = Primitive.required_detail(self, :key)
  def matchee = Primitive.required_detail(self, :matchee)
end

class StopIteration
  def result = @result
end

class LocalJumpError
  def reason = @reason
  def exit_value = @exit_value
end

class LoadError
  def path = @path || Primitive.get_ivar(self, :@path)
end

class SyntaxError
  def initialize(message = "compile error") = super

  def path = @path
end

class UncaughtThrowError
  def initialize(tag, value, message = nil)
    super(message)
    @tag = tag
    @value = value
  end

  def tag = @tag
  def value = @value
  def to_s = format(@message, @tag)
end

class SystemExit
  def initialize(*arguments)
    status = arguments[0]
    status = status ? 0 : 1 if Primitive.same?(status, true) || Primitive.same?(status, false)
    @status = Primitive.try_convert(status, Integer, :to_int)
    arguments.shift if @status
    @status ||= 0
    super
  end

  def status = @status
  def success? = !@status || @status == 0
end
