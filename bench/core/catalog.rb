# frozen_string_literal: true

# The operations by name. Each takes a size, builds its input from inputs.rb, and passes the work to `measure`, which
# repeats it. So the work must leave its input as it found it.
module Catalog
  OPERATIONS = {} # rubocop:disable Style/MutableConstant
end

def operation(name, &body) = Catalog::OPERATIONS[name] = body

Dir.glob("operations/*.rb", base: __dir__).each { require_relative _1 }
