# frozen_string_literal: true

# How Marshal reaches into the core classes that keep their state in hidden variables. Fields that are being written
# are an Array of alternating names and values.

module Marshal
  class << self
    def load(source, proc = nil, freeze: false) = Primitive.marshal_load(source, proc, freeze)
    alias restore load
  end
end

def Primitive.marshal_opaque?(object)
  Primitive.same?(object, ENV) || Primitive.same?(object, ARGF) || Primitive.kind_of?(object, ThreadGroup)
end

# nil if Marshal has no form for it.
def Primitive.marshal_hidden_fields(object)
  case object
  when Range then [:excl, Primitive.get_ivar(object, :exclude_end), :begin, object.begin, :end, object.end]
  when Set then [:@hash, Primitive.marshal_set_table(object)]
  when Process::Status then [:status, object.to_i, :pid, object.pid]
  when IO then Primitive.raise(TypeError, "can't dump #{Primitive.class_of(object)}")
  when MatchData then Primitive.raise(TypeError, "can't dump MatchData")
  end
end

def Primitive.marshal_set_table(set)
  table = Hash.new(false)
  table.compare_by_identity if set.compare_by_identity?
  table.update(Primitive.set_table(set))
end

def Primitive.marshal_restore_fields(object, fields)
  case object
  when Range
    return if Primitive.nil?(fields[:excl]) # It was only allocated.

    Range.instance_method(:initialize).bind_call(object, fields[:begin], fields[:end], fields[:excl])
  when Set
    table = Primitive.to_hash(object.remove_instance_variable(:@hash))
    object.compare_by_identity if table.compare_by_identity?
    table.each_key { |element| Primitive.set_add(object, Primitive.set_table(object), element) }
  when Rational, Complex # As Ruby 1.8 wrote them.
    names = Primitive.kind_of?(object, Rational) ? %i[@numerator @denominator] : %i[@real @image]
    Primitive.marshal_restore_number(object, names.map { |name| object.remove_instance_variable(name) })
  when Process::Status
    %i[status pid].each { |name| Primitive.set_ivar(object, name, Primitive.c_int(fields[name])) }
  when Exception then Primitive.marshal_restore_exception(object, fields)
  end
end

def Primitive.marshal_regexp_fields(regexp) = [regexp.source, regexp.options]

def Primitive.marshal_restore_regexp(regexp, source, options)
  Regexp.instance_method(:initialize).bind_call(regexp, source, options)
end

def Primitive.marshal_restore_number(number, parts)
  kind = Primitive.kind_of?(number, Rational) ? "rational" : "complex"
  parts = Primitive.to_ary(parts)
  if parts.size != 2
    Primitive.raise(ArgumentError, "marshaled #{kind} must have an array whose length is 2 but #{parts.size}")
  end
  if kind == "rational"
    Primitive.raise(TypeError, "not an integer") unless parts.all?(Integer)
    reduced = Primitive.rational(*parts)
    Primitive.set_ivar(number, :numerator, reduced.numerator)
    Primitive.set_ivar(number, :denominator, reduced.denominator)
  else
    Primitive.set_ivar(number, :real, parts[0])
    Primitive.set_ivar(number, :imaginary, parts[1])
  end
  Primitive.freeze(number)
  number
end
