# frozen_string_literal: true

# Counts the lines, branches and methods that run. tracing/coverage.cpp keeps the counters.
module Coverage
  class << self
    def supported?(mode)
      unless Primitive.kind_of?(mode, Symbol)
        raise TypeError, "wrong argument type #{Primitive.class_of(mode)} (expected Symbol)"
      end

      %i[lines oneshot_lines branches methods eval].include?(mode)
    end

    def line_stub(path)
      source = File.read(path)
      lines = Array.new(source.b.lines.size)
      Primitive.coverage_lines_with_code(source).each { |line| lines[line - 1] = 0 }
      lines
    end
  end

  module_function

  def setup(options = Primitive.undefined) = Primitive.coverage_setup(options)
  def resume = Primitive.coverage_change_state(:suspended, :running)
  def suspend = Primitive.coverage_change_state(:running, :suspended)
  def running? = Primitive.get_ivar(Coverage, :state) == :running
  def state = Primitive.get_ivar(Coverage, :state) || :idle
  def peek_result = Primitive.coverage_result

  def start(options = Primitive.undefined)
    Primitive.coverage_setup(options)
    Primitive.coverage_change_state(:suspended, :running)
  end

  def result(options = { stop: true, clear: true })
    result = Primitive.coverage_result
    stop, clear = Primitive.to_hash(options).values_at(:stop, :clear)
    Primitive.warn(:always, "stop implies clear") if stop && !clear
    Primitive.coverage_clear if clear
    Primitive.coverage_stop if stop
    result
  end
end

# With no options there are no modes, and a file's result is its lines alone.
def Primitive.coverage_setup(options)
  raise "coverage measurement is already setup" if Primitive.get_ivar(Coverage, :state)

  modes = Primitive.coverage_modes(options) unless Primitive.undefined?(options)
  has = (modes || %i[lines]).to_h { |mode| [mode, true] }
  Primitive.coverage_measure(has[:lines] || has[:oneshot_lines], has[:branches], has[:methods], has[:eval])
  Primitive.set_ivar(Coverage, :modes, modes)
  Primitive.set_ivar(Coverage, :state, :suspended)
  nil
end

def Primitive.coverage_modes(options)
  return %i[lines branches methods eval] if Primitive.same?(options, :all)

  options = Primitive.to_hash(options)
  raise "cannot enable lines and oneshot_lines simultaneously" if options[:lines] && options[:oneshot_lines]

  %i[lines oneshot_lines branches methods eval].select { |mode| options[mode] }
end

def Primitive.coverage_change_state(from, to)
  state = Primitive.get_ivar(Coverage, :state)
  raise "coverage measurement is not set up yet" if !state && to == :running
  raise "coverage measurement is #{to == :running ? "already" : "not"} running" unless state == from

  Primitive.set_ivar(Coverage, :state, to)
  Primitive.coverage_set_counting(to == :running)
  nil
end

def Primitive.coverage_stop
  Primitive.coverage_set_counting(false)
  Primitive.coverage_measure(false, false, false, false)
  Primitive.set_ivar(Coverage, :state, nil)
end

def Primitive.coverage_result
  raise "coverage measurement is not enabled" unless Primitive.get_ivar(Coverage, :state)

  modes = Primitive.get_ivar(Coverage, :modes)
  methods = Primitive.coverage_methods(ObjectSpace.each_object(Module).to_a) if modes&.include?(:methods)
  methods = methods&.group_by(&:first)
  fired = Primitive.coverage_fired.each_with_index.group_by(&:first) if modes&.include?(:oneshot_lines)
  Primitive.coverage_files.to_h do |path, (last_line, probes)|
    lines, branches = probes.partition { |_, label| label == :line }
    next [path, Primitive.coverage_of_lines(lines, last_line)] unless modes

    results = (modes - %i[eval]).to_h do |mode|
      case mode
      when :lines then [mode, Primitive.coverage_of_lines(lines, last_line)]
      when :oneshot_lines then [mode, Primitive.coverage_of_oneshots(lines, fired)]
      when :branches then [mode, Primitive.coverage_of_branches(branches)]
      else [mode, Primitive.coverage_of_methods(methods[path] || [])]
      end
    end
    [path, results]
  end.freeze
end

def Primitive.coverage_of_oneshots(probes, fired)
  probes.flat_map { |number, _, (line)| fired[number]&.map { |_, order| [order, line] } || [] }.sort.map(&:last)
end

def Primitive.coverage_of_lines(probes, last_line)
  counts = Array.new([last_line, 0].max)
  probes.each { |number, _, (line)| counts[line - 1] = Primitive.coverage_count(number) }
  counts
end

# An ensure clause is compiled more than once, so several probes can stand for one branch.
def Primitive.coverage_of_branches(probes)
  id = -1
  probes.group_by { |probe| probe.last(3) }.sort_by { |(_, _, rank), _| rank }.to_h do |(kind, span), members|
    key = [kind, id += 1, *span]
    arms = members.group_by { |probe| probe[1, 2] }
    arms = arms.sort_by.with_index { |((label), _), index| [(label == :else) == (kind == :unless) ? 0 : 1, index] }
    [key, arms.to_h { |(label, place), same| [[label, id += 1, *place], same.sum { Primitive.coverage_count(it[0]) }] }]
  end
end

def Primitive.coverage_of_methods(methods)
  methods.each_with_object({}) do |(_, owner, name, span, count), counts|
    key = [owner, name, *span]
    counts[key] = counts.fetch(key, 0) + count
  end
end
