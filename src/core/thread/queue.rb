# frozen_string_literal: true

# The other names of the queues' methods, and what they refuse.
class Thread
  class Queue
    def freeze = Primitive.raise(TypeError, "cannot freeze #{inspect}")
    def marshal_dump = Primitive.raise(TypeError, "can't dump #{Primitive.class_of(self)}")

    alias << push
    alias enq push
    alias shift pop
    alias deq pop
    alias size length
    undef_method :initialize_copy
  end

  class SizedQueue
    alias << push
    alias enq push
  end

  class ConditionVariable
    def marshal_dump = Primitive.raise(TypeError, "can't dump #{Primitive.class_of(self)}")

    undef_method :initialize_copy
  end
end

def Primitive.queue_items(items)
  unless Primitive.responds_to?(items, :to_a, true)
    Primitive.raise(TypeError, "can't convert #{Primitive.class_of(items)} into Array")
  end
  Primitive.convert(items, Array, :to_a)
end
