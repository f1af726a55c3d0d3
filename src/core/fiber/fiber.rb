# frozen_string_literal: true

# Making fibers, and their storage.
class Fiber
  class << self
    def [](key) = Primitive.table_of(Primitive.current_fiber, :storage)[Primitive.existing_symbol(key)]

    def []=(key, value)
      Primitive.store_unless_nil(Primitive.table_of(Primitive.current_fiber, :storage), Primitive.to_symbol(key), value)
    end

    def blocking? = Primitive.current_fiber.blocking? && 1

    def blocking
      fiber = Primitive.current_fiber
      before = Primitive.get_ivar(fiber, :is_nonblocking)
      Primitive.set_ivar(fiber, :is_nonblocking, false)
      yield fiber
    ensure
      Primitive.set_ivar(fiber, :is_nonblocking, before)
    end
  end

  def initialize(*ignored, blocking: false, storage: true, &)
    # CRuby counts its arguments only if there are keywords.
    if Primitive.array_size(ignored) > 0 && (blocking || !Primitive.same?(storage, true))
      raise ArgumentError, "wrong number of arguments (given #{Primitive.array_size(ignored)}, expected 0)"
    end
    if Primitive.same?(storage, true)
      Primitive.inherit_fiber_storage(self)
    else
      @storage = Primitive.checked_fiber_storage(storage)
    end
    @is_nonblocking = !blocking
    Primitive.fiber_set_up(self, &)
  end

  def blocking? = !@is_nonblocking

  def storage
    Primitive.check_own_fiber_storage(self)
    @storage ? @storage.dup : {}
  end

  def storage=(storage)
    Primitive.warn(:experimental, "Fiber#storage= is experimental and may be removed in the future!")
    Primitive.check_own_fiber_storage(self)
    @storage = Primitive.checked_fiber_storage(storage)
  end

  def to_s
    place = Primitive.fiber_body(self)&.source_location
    "#{Primitive.default_to_s(self).chop}#{" #{place[0]}:#{place[1]}" if place} (#{Primitive.fiber_state(self)})>"
  end

  alias inspect to_s
end

def Primitive.inherit_fiber_storage(fiber)
  storage = Primitive.get_ivar(Primitive.current_fiber, :storage)
  Primitive.set_ivar(fiber, :storage, storage.dup) if storage
end

def Primitive.check_own_fiber_storage(fiber)
  return if Primitive.same?(fiber, Primitive.current_fiber)

  Primitive.raise(ArgumentError, "Fiber storage can only be accessed from the Fiber it belongs to")
end

def Primitive.checked_fiber_storage(storage)
  return if storage.nil?

  Primitive.raise(TypeError, "storage must be a hash") unless Primitive.kind_of?(storage, Hash)
  Primitive.raise(FrozenError, "storage must not be frozen") if storage.frozen?
  storage.each_key { |key| Primitive.check_type(key, Symbol) }
  storage.compact
end
