# frozen_string_literal: true

class Binding
  def implicit_parameters = Primitive.implicit_parameters(self).keys

  def implicit_parameter_defined?(name)
    Primitive.implicit_parameters(self).key?(Primitive.implicit_parameter_name(self, name))
  end

  def implicit_parameter_get(name)
    name = Primitive.implicit_parameter_name(self, name)
    Primitive.implicit_parameters(self).fetch(name) do
      raise NameError.new("implicit parameter '#{name}' is not defined for #{inspect}", name, receiver: self)
    end
  end
end

def Primitive.implicit_parameter_name(binding, name)
  name = Primitive.to_symbol(name)
  return name if name.match?(/\A(?:it|_[1-9])\z/)

  raise NameError.new("'#{name}' is not an implicit parameter", name, receiver: binding)
end
