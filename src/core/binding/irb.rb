# frozen_string_literal: true

class Binding
  # The gem replaces this method.
  def irb(...)
    Primitive.main_object.__send__(:require, "irb")
    Primitive.core_method?(self, :irb) ? Primitive.raise_load_error("cannot load such file -- irb", "irb") : irb(...)
  end
  alias irb irb # So that replacing it gives no warning.
end
