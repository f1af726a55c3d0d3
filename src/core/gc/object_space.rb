# frozen_string_literal: true

# Walking over objects, and finalizers, which are kept by object id.
module ObjectSpace
  module_function

  def garbage_collect(full_mark: true, immediate_mark: true, immediate_sweep: true) = Primitive.collect(full_mark)

  def each_object(ancestor = BasicObject, &)
    return Primitive.enumerator(self, :each_object, ancestor) unless defined?(yield)

    Primitive.raise(TypeError, "class or module required") unless Primitive.kind_of?(ancestor, Module)
    objects = Primitive.all_objects(ancestor)
    objects.select! { |object| Primitive.shareable?(object) } if Primitive.other_ractor
    objects.each(&).size
  end

  def count_objects(counts = {})
    counts = Primitive.cleared_counts(counts)
    found = { TOTAL: 0, FREE: 0 }
    Primitive.count_instances.each_slice(2) do |object, count|
      [:TOTAL, Primitive.object_type(object)].each { |key| found[key] = found.fetch(key, 0) + count }
    end
    counts.update(found)
  end

  def _id2ref(id)
    Primitive.warn(:deprecated, "ObjectSpace._id2ref is deprecated")
    object = Primitive.object_with_id(id)
    Primitive.undefined?(object) ? Primitive.raise(RangeError, "#{id} is not id value") : object
  end

  def define_finalizer(object, finalizer = Primitive.undefined, &block)
    case object
    when Symbol, Integer, Float, nil, true, false
      Primitive.raise(ArgumentError, "cannot define finalizer for #{Primitive.class_of(object)}")
    end
    Primitive.check_mutable(object)
    if Primitive.undefined?(finalizer)
      finalizer = block || Primitive.raise(ArgumentError, "tried to create Proc object without a block")
    end
    unless Primitive.responds_to?(finalizer, :call, true)
      Primitive.raise(ArgumentError, "wrong type argument #{Primitive.class_of(finalizer)} (should be callable)")
    end
    if Primitive.same?(Primitive.finalizer_receiver(finalizer), object)
      Primitive.warn(:always, "finalizer references object to be finalized")
    end
    finalizers = Primitive.table_of(ObjectSpace, :finalizers)[Primitive.watch_for_death(object)] ||= []
    [0, finalizers.find { |other| other == finalizer } || (finalizers << finalizer).last]
  end

  def undefine_finalizer(object)
    Primitive.check_mutable(object)
    Primitive.table_of(ObjectSpace, :finalizers).delete(Primitive.object_id(object))
    object
  end
end

def Primitive.cleared_counts(counts)
  Primitive.raise(TypeError, "non-hash given") unless Primitive.kind_of?(counts, Hash)
  counts.transform_values! { 0 }
end

# CRuby's name for how it stores such an object.
def Primitive.object_type(object)
  case object
  when String then :T_STRING
  when Array then :T_ARRAY
  when Hash then :T_HASH
  when Class then :T_CLASS
  when Module then :T_MODULE
  when Regexp then :T_REGEXP
  when MatchData then :T_MATCH
  when Struct, Data, Range then :T_STRUCT
  when IO then :T_FILE
  when Float then :T_FLOAT
  when Integer then :T_BIGNUM
  when Rational then :T_RATIONAL
  when Complex then :T_COMPLEX
  else Primitive.opaque?(object) ? :T_DATA : :T_OBJECT
  end
end

def Primitive.finalizer_receiver(finalizer)
  case finalizer
  when Proc then Primitive.proc_receiver(finalizer)
  when Method then finalizer.receiver
  else finalizer
  end
end

def Primitive.copy_finalizers(original, copy)
  table = Primitive.table_of(ObjectSpace, :finalizers)
  finalizers = table[Primitive.object_id(original)]
  table[Primitive.watch_for_death(copy)] = finalizers.dup if finalizers
end

def Primitive.finalize(id)
  Primitive.table_of(ObjectSpace, :finalizers).delete(id)&.each do |finalizer|
    finalizer.__send__(:call, id)
  rescue Exception => e
    next if $VERBOSE.nil?

    Primitive.warn(:always, "Exception in finalizer #{finalizer.inspect}")
    Primitive.report_exception(e)
  end
end

def Primitive.run_finalizers
  return if Primitive.get_ivar(ObjectSpace, :is_finalizing)

  begin
    Primitive.set_ivar(ObjectSpace, :is_finalizing, true)
    # A finalizer's errors are swallowed, which must not happen to one that was meant for the thread.
    Thread.handle_interrupt(Object => :never) do
      while (id = Primitive.take_dead_id)
        Primitive.finalize(id)
      end
      Primitive.free_extension_data
    end
    Primitive.run_postponed_jobs # Out here, so that a profiler's job sees the program's frame on top.
  ensure
    Primitive.set_ivar(ObjectSpace, :is_finalizing, false)
  end
end

def Primitive.run_all_finalizers
  finalizers = Primitive.get_ivar(ObjectSpace, :finalizers)
  finalizers.keys.each { |id| Primitive.finalize(id) } until finalizers.nil? || finalizers.empty?
end
