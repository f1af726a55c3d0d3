# Making Struct and Data classes, and the Struct methods that yield. record.h says how members are kept.
class Struct
  def self.new(*names, keyword_init: nil, &body)
    named = Primitive.array_size(names) > 0 && !Primitive.kind_of?(names[0], Symbol)
    name = named ? names.shift : nil
    members = Primitive.member_names(names, "struct")
    klass = Primitive.record_subclass(self)
    Primitive.name_struct(self, Primitive.to_str(name), klass) unless Primitive.nil?(name)
    __send__(:inherited, klass)
    Primitive.set_ivar(klass, :keyword_init, Primitive.nil?(keyword_init) ? nil : !!keyword_init)
    Primitive.struct_define_constructor(klass, :new)
    Primitive.struct_define_constructor(klass, :[])
    Primitive.record_define_singleton(klass, :inspect, :struct_class_inspect)
    Primitive.record_define_singleton(klass, :keyword_init?, :struct_keyword_init)
    Primitive.finish_record_class(klass, members, true, body)
  end

  def each
    return Primitive.enumerator(self, :each) { Primitive.struct_size(self) } unless defined?(yield)
    Primitive.struct_size(self).times { |position| yield Primitive.struct_at(self, position) }
    self
  end

  def each_pair
    return Primitive.enumerator(self, :each_pair) { Primitive.struct_size(self) } unless defined?(yield)
    names = Primitive.record_class_members(Primitive.class_of(self))
    names.each_with_index { |name, position| yield [name, Primitive.struct_at(self, position)] }
    self
  end

  def select(&)
    return Primitive.enumerator(self, Primitive.called_name) { Primitive.struct_size(self) } unless defined?(yield)
    Primitive.array_filter(Primitive.record_values(self), true, &)
  end

  alias filter select
  alias to_s inspect
end

class Data
  class << self
    undef_method :new

    def define(*names, &body)
      members = Primitive.member_names(names, "data")
      klass = Primitive.record_subclass(self)
      __send__(:inherited, klass)
      Primitive.record_define_singleton(klass, :new, :data_new)
      Primitive.record_define_singleton(klass, :[], :data_new)
      klass.singleton_class.undef_method(:define)
      Primitive.finish_record_class(klass, members, false, body)
    end
  end

  alias to_s inspect
end

def Primitive.member_names(names, kind)
  seen = {}
  Primitive.array_map(names) do |name|
    member = Primitive.to_symbol(name)
    Primitive.raise(ArgumentError, "invalid #{kind} member: #{member}") if Primitive.writer_name?(member)
    Primitive.hash_add(seen, member, nil) ? member : Primitive.raise(ArgumentError, "duplicate member: #{member}")
  end
end

def Primitive.writer_name?(name) = name.end_with?("=") && name.match?(/\A[[:alpha:]_[:^ascii:]][\w[:^ascii:]]*=\z/)

def Primitive.name_struct(outer, name, klass)
  exists = begin
    !name.include?("::") && outer.const_defined?(name, false)
  rescue NameError
    Kernel.raise NameError.new("identifier #{name} needs to be constant", name, receiver: outer)
  end
  if exists
    Primitive.warn(:always, "redefining constant #{outer}::#{name}")
    outer.__send__(:remove_const, name)
  end
  outer.const_set(name, klass)
end

def Primitive.finish_record_class(klass, members, has_writers, body)
  Primitive.record_define_singleton(klass, :members, :record_class_members)
  Primitive.record_define(klass, members, has_writers)
  klass.class_eval(&body) if body
  klass
end
