# frozen_string_literal: true

require_relative "warm_up"

def logged(log, name)
  yield
ensure
  log << [name, $!&.message]
end

# The JIT cannot see through this.
def apart(&) = Kernel.instance_method(:then).bind_call(nil, &)

def first_above(limit, log)
  logged(log, :outer) { [1, 5, 9].each { |number| logged(log, number) { return number if number > limit } } }
  :none
ensure
  log << :last
end

test "a return from a block runs each ensure on its way, from the inside" do
  assert_equal([5, [[1, nil], [5, nil], [:outer, nil], :last]], warm_up { [].then { [first_above(2, it), it] } })
  assert_equal([:none, 5], [].then { [first_above(9, it), it.size] })
end

test "a break runs the ensure inside its call, and not the one around it" do
  result = warm_up do
    log = []
    logged(log, :around) { log << logged(log, :inside) { break :broken } }
    log
  end
  assert_equal [[:inside, nil], :broken, [:around, nil]], result
end

def overruled(replaces)
  [1].each { return :first }
ensure
  return :second if replaces # rubocop:disable Lint/EnsureReturn
end

test "an ensure may replace a return, even where it never has" do
  assert_equal(:first, warm_up { overruled(false) })
  assert_equal :second, overruled(true)
end

def outcome_of(kind, log)
  catch(:thrown) do
    apart do
      logged(log, kind) do
        apart { raise kind, "raised" } if kind.is_a?(Class)
        apart { throw :thrown, :caught } if kind == :throw
        apart { return :returned } if kind == :return
      end
      break :broken if kind == :break
    end
  end
rescue KeyError
  [:rescued, $!.message]
end

test "calls that often unwind do so in each of the ways" do
  kinds = [KeyError, :throw, :return, :break, nil]
  outcomes, log = warm_up(3000) { [].then { |entries| [kinds.map { outcome_of(it, entries) }, entries] } }
  assert_equal [[:rescued, "raised"], :caught, :returned, :broken, nil], outcomes
  assert_equal kinds.zip(["raised"]), log
  assert_nil $!
  assert_raises(IOError) { outcome_of(IOError, []) }
end

test "a hot loop rescues, retries and keeps the cause" do
  count = tries = 0
  cause = nil
  while count < 5000
    begin
      apart { raise "first" } if (tries += 1).odd?
      count += 1
    rescue RuntimeError
      cause = (raise "second" rescue $!.cause)
      retry
    end
  end
  assert_equal [10_000, "first", nil], [tries, cause.message, $!]
end
