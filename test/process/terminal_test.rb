# frozen_string_literal: true

require_relative "../test_helper"
require "expect"
require "pty"

test "the two ends of a terminal are connected" do
  PTY.open do |master, slave|
    assert slave.tty?
    slave.puts "out"
    assert_equal "out\r\n", master.gets
  end
end

test "a program gets the terminal as its own" do
  reader, writer, child = PTY.spawn("sh", "-c", 'printf "name? " > /dev/tty; read name; echo "hi $name."; exit 3')
  assert_equal ["name? "], reader.expect("name? ")
  assert_nil PTY.check(child)
  writer.puts "you"
  assert_equal "you", reader.expect(/hi (\w+)\./)[1]
  assert_equal 3, Process.wait2(child)[1].exitstatus
  [reader, writer].each(&:close)
  assert_raises(Errno::ENOENT) { PTY.spawn("/no/such/program") }
end

test "expect keeps what it read before a timeout" do
  IO.pipe do |reader, writer|
    writer.write "ab"
    assert_nil reader.expect("c", 0)
    writer.write "c"
    assert_equal ["abc"], reader.expect("c", 0)
  end
end
