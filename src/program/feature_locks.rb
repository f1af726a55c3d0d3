# frozen_string_literal: true

# One thread at a time loads a file. A table holds a lock and the thread for each path that is under way, and each
# thread notes which of these it waits for.

# Those of a thread, or of a fiber.
def Primitive.paths_being_loaded(loader)
  loading = Primitive.table_of(Primitive.current_thread, :loading)
  loading.keys.select { |path| Primitive.kind_of?(loader, Thread) || Primitive.same?(loading[path], loader) }
end

# False, with no call of the block, if waiting for the file would never end.
def Primitive.while_loading(path)
  thread = Primitive.current_thread
  claim = [Thread::Mutex.new, thread]
  claim[0].try_lock
  until Primitive.same?(earlier = Primitive.claim_feature(path, claim), claim)
    next if Primitive.wait_for_feature(earlier)

    Primitive.warn_of_circular_require(path) if $VERBOSE
    return false
  end
  Primitive.table_of(thread, :loading)[path] = Primitive.current_fiber
  yield
ensure
  if Primitive.same?(earlier, claim)
    Primitive.table_of(thread, :loading).delete(path)
    Primitive.table_of(Kernel, :feature_claims).delete(path)
  end
  claim[0].unlock
end

def Primitive.warn_of_circular_require(path)
  callers = Primitive.caller_locations(0, nil).reverse.map { |location| "\n\tfrom #{location}" }
  Primitive.warn(:verbose, "loading in progress, circular require considered harmful - #{path}#{callers.join}\n")
end

# The claim that holds afterwards.
def Primitive.claim_feature(path, claim)
  claims = Primitive.table_of(Kernel, :feature_claims)
  Primitive.take_lock
  earlier = claims[path]
  earlier&.first&.locked? ? earlier : claims[path] = claim
end

# False if its thread is this one, or waits for this one.
def Primitive.wait_for_feature(claim)
  thread = Primitive.current_thread
  Primitive.take_lock
  return false if Primitive.claim_leads_to?(claim, thread)

  Primitive.set_ivar(thread, :awaited_claim, claim)
  claim[0].synchronize { true }
ensure
  Primitive.set_ivar(thread, :awaited_claim, nil)
end

def Primitive.claim_leads_to?(claim, thread)
  return false unless claim&.first&.locked?

  Primitive.same?(claim[1], thread) || Primitive.claim_leads_to?(Primitive.get_ivar(claim[1], :awaited_claim), thread)
end
