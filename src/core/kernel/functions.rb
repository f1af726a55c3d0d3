# frozen_string_literal: true

module Kernel
  def itself = self

  def tap
    yield self
    self
  end

  def then
    return Primitive.enumerator_of_one(self) unless defined?(yield)

    yield self
  end
  alias yield_self then

  module_function

  def loop
    return Primitive.endless_enumerator(self) unless defined?(yield)

    begin
      yield while true
    rescue StopIteration => e
      e.result
    end
  end

  def Array(value)
    Primitive.try_convert(value, Array, :to_ary) || Primitive.try_convert(value, Array, :to_a) || [value]
  end

  def String(value) = Primitive.try_convert(value, String, :to_str) || Primitive.convert(value, String, :to_s)

  def Hash(value)
    return {} if Primitive.nil?(value)

    hash = Primitive.try_convert(value, Hash, :to_hash)
    return hash if hash
    return {} if Primitive.kind_of?(value, Array) && Primitive.array_size(value) == 0

    raise TypeError, "can't convert #{Primitive.class_of(value)} into Hash"
  end

  def __dir__
    path = Primitive.calling_file
    File.dirname(path) unless !path || path.start_with?("(eval at ")
  end

  def trace_var(name, command = Primitive.undefined, &block)
    command = proc(&block) if Primitive.undefined?(command)
    return untrace_var(name) if Primitive.nil?(command)

    Primitive.variable_traces(name, true).unshift(command)
    nil
  end

  def untrace_var(name, command = nil)
    commands = Primitive.variable_traces(name, false)
    raise NameError.new("undefined global variable #{name}", name) unless commands
    return commands.slice!(0..) if Primitive.nil?(command)

    index = commands.index { |other| Primitive.same?(other, command) }
    commands.slice!(index, 1) if index
  end
end

def Primitive.enumerator_of_one(object) = Primitive.enumerator(object, :then) { 1 }
def Primitive.endless_enumerator(object) = Primitive.enumerator(object, :loop) { Float::INFINITY }

def Primitive.run_variable_traces(commands, value)
  commands.dup.each do |command|
    Primitive.kind_of?(command, String) ? TOPLEVEL_BINDING.eval(command) : command.call(value)
  end
end
