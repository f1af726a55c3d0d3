# frozen_string_literal: true

class Module
  singleton_class.undef_method :allocate

  def self.used_modules = used_refinements.map { |refinement| Primitive.get_ivar(refinement, :refining_module) }.uniq

  alias inspect to_s
end

class Class
  def self.allocate = Primitive.allocate(self)

  undef_method :module_function, :refine, :prepend_features, :append_features, :extend_object
end

class Refinement
  undef_method :prepend_features, :append_features, :extend_object
end
