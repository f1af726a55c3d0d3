# frozen_string_literal: true

# Whether an IO's descriptor blocks.
class IO
  def nonblock? = Primitive.nonblocking(Primitive.io_descriptor(self))

  def nonblock=(setting)
    Primitive.nonblocking(Primitive.io_descriptor(self), setting)
  end

  def nonblock(setting = true)
    Primitive.raise(ArgumentError, "called without block") unless defined?(yield)
    descriptor = Primitive.io_descriptor(self)
    earlier = Primitive.nonblocking(descriptor)
    begin
      Primitive.nonblocking(descriptor, setting)
      yield self
    ensure
      Primitive.nonblocking(descriptor, earlier) unless Primitive.io_closed?(self)
    end
  end
end
