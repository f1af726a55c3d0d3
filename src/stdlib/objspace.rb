# frozen_string_literal: true

# Looking into the heap: sizes, references, where objects were made, and dumps in CRuby's format of one JSON a line.
module ObjectSpace
  class InternalObjectWrapper
    def type = :T_IMEMO
    def internal_object_id = Primitive.address_of(self)
    def inspect = format("#<InternalObject:%#018x %s>", internal_object_id, type)
  end

  module_function

  def memsize_of_all(ancestor = nil)
    Primitive.all_objects(ancestor || BasicObject).sum { |object| ObjectSpace.memsize_of(object) }
  end

  def count_objects_size(sizes = {})
    sizes = Primitive.cleared_counts(sizes)
    Primitive.all_objects(BasicObject).each do |object|
      size = ObjectSpace.memsize_of(object)
      type = Primitive.object_type(object)
      sizes[type] = (sizes[type] || 0) + size
      sizes[:TOTAL] = (sizes[:TOTAL] || 0) + size
    end
    sizes
  end

  def count_tdata_objects(counts = {})
    natives = Primitive.all_objects(BasicObject).select { |object| Primitive.object_type(object) == :T_DATA }
    Primitive.cleared_counts(counts).update(natives.map { |object| Primitive.class_of(object) }.tally)
  end

  def count_imemo_objects(counts = {}) = Primitive.cleared_counts(counts).update(Primitive.count_internal_cells)
  def reachable_objects_from_root = { "vm" => Primitive.root_objects }.compare_by_identity

  # No Symbol is ever collected.
  def count_symbols(counts = {})
    count = Symbol.all_symbols.size
    Primitive.cleared_counts(counts).update(mortal_dynamic_symbol: 0, immortal_dynamic_symbol: 0,
                                            immortal_static_symbol: count, immortal_symbol: count)
  end

  def internal_super_of(mod)
    Primitive.raise(ArgumentError, "class or module is expected") unless Primitive.kind_of?(mod, Module)
    mod.ancestors.drop_while { |ancestor| !Primitive.same?(ancestor, mod) }[1]
  end

  def trace_object_allocations
    Primitive.raise(LocalJumpError, "no block given") unless defined?(yield)
    begin
      Primitive.change_allocation_tracing(1)
      yield
    ensure
      Primitive.change_allocation_tracing(-1)
    end
  end

  def trace_object_allocations_start = Primitive.change_allocation_tracing(1)
  def trace_object_allocations_debug_start = Primitive.change_allocation_tracing(1)
  def trace_object_allocations_stop = Primitive.change_allocation_tracing(-1)
  def trace_object_allocations_clear = Primitive.forget_allocations
  def allocation_sourcefile(object) = Primitive.allocation_of(object)&.[](0)
  def allocation_sourceline(object) = Primitive.allocation_of(object)&.[](1)
  def allocation_class_path(object) = Primitive.allocation_of(object)&.[](2)
  def allocation_method_id(object) = Primitive.allocation_of(object)&.[](3)
  def allocation_generation(object) = Primitive.allocation_of(object)&.[](4)

  class << self
    def dump(object, output: :string)
      Primitive.write_dump(output, "rubyobj") { |sink| sink << Primitive.object_json(object) }
    end

    def dump_all(output: :file, full: false, since: nil, shapes: true)
      objects = Primitive.all_objects(BasicObject)
      objects.select! { |object| (allocation_generation(object) || -1) >= since } if since
      Primitive.write_dump(output, "rubyheap") do |sink|
        objects.each { |object| sink << Primitive.object_json(object) }
      end
    end
  end
end

# Starts and stops nest. Only observed code always knows its line and makes every object, and any TracePoint of
# instructions brings that about.
def Primitive.change_allocation_tracing(change)
  depth = Primitive.set_ivar(ObjectSpace, :tracing, [(Primitive.get_ivar(ObjectSpace, :tracing) || 0) + change, 0].max)
  observer = Primitive.get_ivar(ObjectSpace, :observer)
  observer ||= Primitive.set_ivar(ObjectSpace, :observer, TracePoint.new(:rescue) { nil })
  depth > 0 ? observer.enable : observer.disable
  Primitive.trace_allocations(depth > 0)
end

def Primitive.write_dump(output, file_prefix)
  sink = case output
         when :string then +""
         when :stdout then $stdout
         when IO then output
         when :file, nil
           Primitive.main_object.__send__(:require, "tempfile")
           Tempfile.create([file_prefix, ".json"])
         else Primitive.raise(ArgumentError, "wrong output option: #{output.inspect}")
         end
  yield sink
  sink.flush if Primitive.kind_of?(sink, IO)
  sink unless output == :stdout
end

def Primitive.json_text(text)
  return %("#{text}") if text.ascii_only? && !text.match?(/["\\\x00-\x1f\x7f]/)

  short = { "\n" => "\\n", "\t" => "\\t", "\r" => "\\r", "\b" => "\\b", "\f" => "\\f", '"' => '\\"', "\\" => "\\\\" }
  %("#{text.scrub.gsub(/["\\\x00-\x1f\x7f]/) { |character| short[character] || format("\\u%04x", character.ord) }}")
end

def Primitive.json_address(object) = format('"%#x"', Primitive.address_of(object))

def Primitive.object_json(object)
  return Primitive.immediate_json(object) unless Primitive.address_of(object)

  klass = ObjectSpace.internal_class_of(object)
  json = %({"address":#{Primitive.json_address(object)}, "type":"#{Primitive.object_type(object)[2..]}", ) +
         %("slot_size":#{Primitive.slot_size_of(object)}, "class":#{Primitive.json_address(klass)})
  json << ', "frozen":true' if Primitive.frozen?(object)
  json << ', "chilled":true' if Primitive.chilled?(object)
  json << Primitive.json_details(object)
  references = ObjectSpace.reachable_objects_from(object).reject { |other| Primitive.same?(other, klass) }
  json << %(, "references":[#{references.map { Primitive.json_address(it) }.join(", ")}]) unless references.empty?
  file, line, _, method, generation = Primitive.allocation_of(object)
  json << %(, "file":#{Primitive.json_text(file)}) if file
  json << %(, "line":#{line}) if line
  json << %(, "method":#{Primitive.json_text(method.name)}) if method
  json << %(, "generation":#{generation}) if generation
  json << %(, "memsize":#{ObjectSpace.memsize_of(object)}}\n)
end

def Primitive.immediate_json(value)
  case value
  when nil then "null"
  when Symbol then %({"type":"SYMBOL", "value":#{Primitive.json_text(value.name)}})
  when Float then format("%#g", value)
  else value.to_s
  end
end

# It calls no method that a subclass could have changed.
def Primitive.json_details(object)
  case object
  when String
    text = String.new(object)
    value = %(, "value":#{Primitive.json_text(text)}) if text.ascii_only?
    %(, "bytesize":#{text.bytesize}#{value}, "encoding":"#{text.encoding}")
  when Array then %(, "length":#{Primitive.array_size(object)})
  when Hash then %(, "size":#{Primitive.hash_size(object)})
  when Module then %(, "name":#{Primitive.json_text(Primitive.module_name(object))})
  when Float then format(', "value":"%#g"', object)
  else ""
  end
end
