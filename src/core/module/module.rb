# frozen_string_literal: true

class Module
  def self.used_modules = used_refinements.map { |refinement| Primitive.get_ivar(refinement, :refining_module) }.uniq

  alias inspect to_s
end

class Class
  undef_method :module_function, :refine, :prepend_features, :append_features, :extend_object
end

class Refinement
  undef_method :prepend_features, :append_features, :extend_object
end
