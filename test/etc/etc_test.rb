# frozen_string_literal: true

require "etc"
require_relative "../test_helper"

test "threads get the entries that they ask for" do
  ids = Etc.to_enum(:group).map(&:gid).first(4)
  threads = ids.map { |id| Thread.new { Array.new(300) { Etc.getgrgid(id).gid }.uniq } }
  assert_equal ids.map { [it] }, threads.map(&:value)
end

test "the settings of POSIX" do
  assert Etc.sysconf(Etc::SC_THREAD_STACK_MIN) > 0
  assert IO.pipe { |reader, _| reader.pathconf(Etc::PC_FILESIZEBITS) } >= 32
end
