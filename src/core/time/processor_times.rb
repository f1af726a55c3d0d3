# frozen_string_literal: true

# The processor time that this process and its children have used.
module Process
  Tms = Struct.new(:utime, :stime, :cutime, :cstime)

  module_function

  def times = Tms.new(*Primitive.processor_times)
end
