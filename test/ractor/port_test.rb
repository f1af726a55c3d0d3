# frozen_string_literal: true

require_relative "ractor_helper"

test "a Ractor gets its arguments and gives its value" do
  ractor = Ractor.new(1, 2, name: "adder") { |left, right| [left + right, self, Ractor.current, Ractor.main?] }
  assert_equal [3, ractor, ractor, false], ractor.value
  assert_same ractor, ractor.join
  assert_match(/\A#<Ractor:#\d+ adder .*port_test.rb:\d+ \w+>\z/, ractor.inspect)
  assert_same Ractor.current, Ractor.main
  assert_raises(ArgumentError) { Ractor.new }
end

test "an error arrives as the cause of a RemoteError" do
  ractor = Ractor.new { raise IOError, "lost" }
  error = assert_raises(Ractor::RemoteError) { ractor.join }
  assert_equal [ractor, IOError, "lost"], [error.ractor, error.cause.class, error.cause.message]
  assert_equal LocalJumpError, error_in_ractor { return }.class
end

test "only one Ractor can take the value" do
  ractor = Ractor.new { +"mine" }
  assert_same ractor.value, ractor.value
  assert_equal Ractor::Error, error_in_ractor(ractor, &:value).class
end

test "messages keep their order, and only the port's creator receives" do
  port = Ractor::Port.new
  in_ractor(port) { |target| 100.times { target << it } }
  assert_equal (0...100).to_a, Array.new(100) { port.receive }
  assert_equal Ractor::Error, error_in_ractor(port, &:receive).class
  assert_equal Ractor::Error, error_in_ractor(port, &:close).class
end

test "a closed port gives up what it has, and takes no more" do
  port = Ractor::Port.new << :last
  assert port.close.closed?
  assert_raises(Ractor::ClosedError) { port << 1 }
  assert_equal :last, port.receive
  assert_raises(Ractor::ClosedError) { port.receive }
  assert_raises(Ractor::ClosedError) { Ractor.new { nil }.join.send(1) }
end

test "workers answer through one port" do
  results = Ractor::Port.new
  workers = Array.new(4) do
    Ractor.new(results) do |port|
      while (number = Ractor.receive)
        port << (number * number)
      end
    end
  end
  200.times { workers[it % 4] << it }
  assert_equal((0...200).sum { it * it }, Array.new(200) { results.receive }.sum)
  workers.each { it.send(nil).join }
end

test "select waits for a port or the end of a Ractor" do
  port = Ractor::Port.new
  ractor = Ractor.new(port) { |target| target.send(:first) && receive }
  assert_equal [port, :first], Ractor.select(ractor, port)
  assert_equal [ractor, :second], Ractor.select(port, ractor << :second)
  assert_raises(ArgumentError) { Ractor.select }
  assert_raises(ArgumentError) { Ractor.select(1) }
end

test "a monitor hears how a Ractor ends" do
  heard, deaf = Array.new(2) { Ractor::Port.new }
  ractor = Ractor.new { raise receive }
  assert ractor.monitor(heard) && ractor.monitor(deaf)
  ractor.unmonitor(deaf) << "now"
  assert_equal :aborted, heard.receive
  assert_equal :nothing, (deaf << :nothing).receive
  refute Ractor.new { nil }.join.monitor(heard)
  assert_equal :exited, heard.receive
end

test "threads belong to their Ractor and end with it" do
  port = Ractor::Port.new
  facts = in_ractor(port) do |target|
    started = Queue.new
    Thread.new do
      started << Ractor.current
      sleep
    ensure
      target << :ended
    end
    [started.pop == self, Thread.list.size, Thread.main == Thread.current]
  end
  assert_equal [true, 2, true], facts
  assert_equal :ended, port.receive
end

test "each Ractor has its own storage" do
  Ractor[:key] = 1
  assert_equal([nil, 2, 2], in_ractor { [Ractor[:key], *[2, 3].map { |n| Ractor.store_if_absent(:key) { n } }] })
  assert_equal 1, Ractor.current["key"]
  assert_raises(RuntimeError) { Ractor.new { nil }[:key] }
end

test "the first Ractor warns" do
  assert_match(/warning: Ractor API is experimental/, run_ruby("-e", "Ractor.new {}.join")[1])
end
