# Cutting the elements into runs.
module Enumerable
  def chunk
    return Primitive.sized_enumerator(self, :chunk) unless defined?(yield)
    Enumerator.new do |yielder|
      run = run_key = nil
      Primitive.each_element(self) do |element|
        key = Primitive.chunk_key(yield(element))
        joins = run && !Primitive.same?(key, :_alone) && !Primitive.nil?(key)
        next run << element if joins && Primitive.equal?(run_key, key)
        yielder << [run_key, run] if run
        run = Primitive.nil?(key) ? nil : [element]
        run_key = key
      end
      yielder << [run_key, run] if run
      nil
    end
  end

  def slice_when(&block)
    Primitive.raise(ArgumentError, "tried to create Proc object without a block") unless block
    Primitive.slice_between(self, true, block)
  end

  def chunk_while(&block)
    Primitive.raise(ArgumentError, "tried to create Proc object without a block") unless block
    Primitive.slice_between(self, false, block)
  end

  def slice_before(*pattern, &block)
    if block && (count = Primitive.array_size(pattern)) > 0
      Primitive.raise(ArgumentError, "wrong number of arguments (given #{count}, expected 0)")
    end
    Primitive.check_slicer(pattern, block)
    Enumerator.new do |yielder|
      run = nil
      Primitive.each_element(self) do |element|
        starts = block ? yield(element) : Primitive.case_match_quietly(pattern[0], element)
        next run << element if run && !starts
        yielder << run if run
        run = [element]
      end
      yielder << run if run
      nil
    end
  end

  def slice_after(*pattern, &block)
    Primitive.check_slicer(pattern, block)
    Enumerator.new do |yielder|
      run = nil
      Primitive.each_element(self) do |element|
        (run ||= []) << element
        next unless block ? yield(element) : Primitive.case_match_quietly(pattern[0], element)
        finished = run
        run = nil
        yielder << finished
      end
      yielder << run if run
      nil
    end
  end
end

# nil for an element that is to be dropped.
def Primitive.chunk_key(key)
  return key unless Primitive.kind_of?(key, Symbol) && key != :_alone && key.start_with?("_")
  key == :_separator ? nil : Primitive.raise(RuntimeError, "symbols beginning with an underscore are reserved")
end

def Primitive.slice_between(source, cutting, block)
  Enumerator.new do |yielder|
    run = previous = nil
    Primitive.each_element(source) do |element|
      if run && Primitive.same?(block.call(previous, element) ? true : false, cutting)
        yielder << run
        run = nil
      end
      (run ||= []) << (previous = element)
    end
    yielder << run if run
    nil
  end
end

def Primitive.check_slicer(pattern, block)
  count = Primitive.array_size(pattern)
  Primitive.raise(ArgumentError, "both pattern and block are given") if block && count > 0
  Primitive.raise(ArgumentError, "wrong number of arguments (given #{count}, expected 1)") unless block || count == 1
end

def Primitive.case_match_quietly(pattern, element)
  Primitive.plain_regexp?(pattern) ? Primitive.matches_quietly?(pattern, element) : pattern === element
end
