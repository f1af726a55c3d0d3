require_relative "../test_helper"

def return_through_ensures(log)
  value = :result
  begin
    return value
  ensure
    log << :inner
    value = :changed
  end
ensure
  log << :outer
end

def overriding_ensure
  raise "lost"
ensure
  return :ensured
end

def raise_while_returning(log)
  begin
    return
  rescue RuntimeError
    log << :wrongly_rescued
  ensure
    log << :ensure
    raise "from ensure"
  end
end

test "return runs each ensure clause, from the inside, and keeps its value" do
  log = []
  assert_equal :result, return_through_ensures(log)
  assert_equal %i[inner outer], log
end

test "a jump out of an ensure clause drops the exception" do
  assert_equal :ensured, overriding_ensure
  assert_nil $!
end

test "an ensure clause is not protected by its own handlers" do
  log = []
  assert_raises(RuntimeError, "from ensure") { raise_while_returning(log) }
  assert_equal [:ensure], log
end

test "next, break and throw run ensure clauses" do
  log = []
  turn = 0
  while true
    begin
      (turn += 1) == 1 ? next : break
    ensure
      log << turn
    end
  end
  catch(:done) do
    throw :done
  ensure
    log << :thrown
  end
  assert_equal [1, 2, :thrown], log
end

test "retry starts the body again, and else runs after success" do
  tries = 0
  result = begin
    raise IOError if (tries += 1) < 3
  rescue ArgumentError, *[TypeError, IOError]
    retry
           else
             tries
  end
  assert_equal 3, result
  assert_nil $!
end

test "$! is restored on every way out of a rescue clause" do
  raise "outer"
rescue RuntimeError
  (raise "inner" rescue nil)
  [1].each { raise "inner" rescue next }
  catch(:out) { raise "inner" rescue throw :out }
  assert_equal "outer", $!.message
end

test "rescue assigns any kind of target" do
  holder = {}
  begin
    raise "kept"
  rescue => holder[:error]
    assert_equal "kept", holder[:error].message
  end
end

test "rescue needs modules, and a bare one takes only standard errors" do
  assert_raises(TypeError, "class or module required for rescue clause") do
    raise "x"
  rescue 1
    nil
  end
  assert_raises(NotImplementedError) { (raise NotImplementedError) rescue nil }
end
