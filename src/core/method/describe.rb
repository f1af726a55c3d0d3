# frozen_string_literal: true

# How Method and UnboundMethod print, and how a Method composes.

def Primitive.describe_parameter(kind, name)
  case kind
  when :req then name ? name.to_s : "_"
  when :opt then "#{name}=..."
  when :keyreq then "#{name}:"
  when :key then "#{name}: ..."
  when :rest then name == :* ? "*" : "*#{name}"
  when :keyrest then name == :** ? "**" : "**#{name}"
  when :block then name == :& ? "&" : "&#{name}"
  else "**nil"
  end
end

def Primitive.describe_method(method, place)
  parameters = method.parameters.map { |kind, name| Primitive.describe_parameter(kind, name) }
  parameters[-3, 3] = "..." if parameters.last(3) == %w[* ** &]
  original = "(#{method.original_name})" if method.name != method.original_name
  location = method.source_location
  location &&= " #{location.join(":")}"
  "#<#{Primitive.class_of(method)}: #{place}#{method.name}#{original}(#{parameters.join(", ")})#{location}>"
end

class Method
  def inspect
    definer = Primitive.method_definer(self)
    if definer.singleton_class?
      holder = definer.attached_object
      inherited_from = "(#{Primitive.inspect(holder)})" unless Primitive.same?(holder, receiver)
      return Primitive.describe_method(self, "#{Primitive.inspect(receiver)}#{inherited_from}.")
    end

    origin = Primitive.method_origin(self)
    origin = origin.superclass while origin.singleton_class? && !Primitive.kind_of?(origin.attached_object, Module)
    inherited_from = "(#{definer.inspect})" unless Primitive.same?(definer, origin)
    Primitive.describe_method(self, "#{origin.inspect}#{inherited_from}#")
  end
  alias to_s inspect

  def curry(arity = nil) = to_proc.curry(arity)
  def >>(other) = to_proc >> other
  def <<(other) = to_proc << other
end

class UnboundMethod
  def inspect = Primitive.describe_method(self, "#{Primitive.method_definer(self).inspect}#")
  alias to_s inspect
end
