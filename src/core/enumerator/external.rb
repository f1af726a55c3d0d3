# External enumeration. @cursor is the Fiber that runs `each`, or just an index when that is a plain Array's,
# which like a Fiber belongs to one @thread.
# @lookahead holds the values that `peek` has seen, @feed what the next yield returns, @result the end's value, and
# @ending the cause of each later StopIteration.
class Enumerator
  def next
    index = @cursor
    is_plain = Primitive.fixnum?(index) && !@lookahead && !@feed && Primitive.same?(@thread, Primitive.current_thread)
    return Primitive.pack_values(Primitive.take_values(self)) unless is_plain && index < Primitive.array_size(@receiver)
    @cursor = index + 1
    Primitive.array_at(@receiver, index)
  end

  def next_values = Primitive.take_values(self)
  def peek = Primitive.pack_values(Primitive.peek_values(self))
  def peek_values = Primitive.peek_values(self)

  def feed(value)
    Primitive.check_mutable(self)
    Primitive.raise(TypeError, "feed value already set") if @feed
    @feed = [value]
    nil
  end

  def rewind
    Primitive.check_enumerator(self)
    Primitive.check_mutable(self)
    Primitive.call_if_possible(@receiver, :rewind)
    Primitive.forget_position(self)
  end
end

def Primitive.forget_position(enumerator)
  Primitive.array_each(%i[cursor lookahead feed result ending]) { |name| Primitive.set_ivar(enumerator, name, nil) }
  enumerator
end

def Primitive.take_values(enumerator)
  Primitive.check_mutable(enumerator)
  values = Primitive.get_ivar(enumerator, :lookahead)
  return Primitive.advance(enumerator) unless values
  Primitive.set_ivar(enumerator, :lookahead, nil)
  values
end

def Primitive.peek_values(enumerator)
  values = Primitive.take_values(enumerator)
  Primitive.set_ivar(enumerator, :lookahead, values)
  Primitive.array_copy(values)
end

def Primitive.advance(enumerator)
  unless Primitive.get_ivar(enumerator, :result)
    cursor = Primitive.get_ivar(enumerator, :cursor)
    # A Fiber that an exception has ended gives way to a new one.
    cursor = Primitive.new_cursor(enumerator) unless Primitive.fixnum?(cursor) || cursor&.alive?
    values = Primitive.fixnum?(cursor) ? Primitive.advance_index(enumerator, cursor) : cursor.resume
    return values if values
    Primitive.set_ivar(enumerator, :cursor, nil)
    Primitive.set_ivar(enumerator, :feed, nil)
  end
  stop = StopIteration.new("iteration reached an end")
  Primitive.set_ivar(stop, :result, Primitive.get_ivar(enumerator, :result)[0])
  first = Primitive.get_ivar(enumerator, :ending)
  first ? Kernel.raise(stop, cause: first) : Kernel.raise(Primitive.set_ivar(enumerator, :ending, stop))
end

def Primitive.advance_index(enumerator, index)
  unless Primitive.same?(Primitive.get_ivar(enumerator, :thread), Primitive.current_thread)
    Primitive.raise(FiberError, "fiber called across threads")
  end
  array = Primitive.get_ivar(enumerator, :receiver)
  Primitive.set_ivar(enumerator, :feed, nil) if index > 0 && Primitive.get_ivar(enumerator, :feed)
  Primitive.set_ivar(enumerator, :cursor, index + 1)
  return [Primitive.array_at(array, index)] if index < Primitive.array_size(array)
  Primitive.set_ivar(enumerator, :result, [array])
  nil
end

def Primitive.new_cursor(enumerator)
  walks_array = Primitive.same?(Primitive.get_ivar(enumerator, :method), :each) &&
                Primitive.plain_array?(Primitive.get_ivar(enumerator, :receiver)) &&
                !Primitive.get_ivar(enumerator, :stage) && !Primitive.get_ivar(enumerator, :arguments) &&
                Primitive.core_method?(enumerator, :each)
  if walks_array
    Primitive.set_ivar(enumerator, :thread, Primitive.current_thread)
    return 0
  end
  fiber = Fiber.new do
    result = enumerator.each do |*values|
      Fiber.yield(values)
      feed = Primitive.get_ivar(enumerator, :feed)
      Primitive.set_ivar(enumerator, :feed, nil) if feed
      feed && feed[0]
    end
    Primitive.set_ivar(enumerator, :result, [result])
    nil
  end
  Primitive.set_ivar(enumerator, :cursor, fiber)
  fiber
end
