# frozen_string_literal: true

require "objspace"

# Traces allocations from here on, and makes `p` say where each object was made.
module Kernel
  remove_method :p

  def p(*objects)
    objects.each do |object|
      file = ObjectSpace.allocation_sourcefile(object)
      puts "#{object.inspect}#{" @ #{file}:#{ObjectSpace.allocation_sourceline(object)}" if file}"
    end
    objects.size > 1 ? objects : objects.first
  end
  private :p
end

ObjectSpace.trace_object_allocations_start
warn "objspace/trace is enabled"
