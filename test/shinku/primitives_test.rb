# frozen_string_literal: true

require_relative "../test_helper"

def sources(suffix) = Dir["#{__dir__}/../../src/**/*.#{suffix}"].map { File.read(it, encoding: "UTF-8") }.join

# A primitive is looked up at its first call, so a wrong name on a rare path would otherwise wait for a user.
test "every primitive that the core library calls is defined" do
  ruby = sources("rb")
  native = sources("cpp")
  patterns = [/define_primitive\(\s*"(.+?)"/, /\bname == "(.+?)"/]
  defined = ruby.scan(/def Primitive\.(\w+[?!]?)/).flatten + patterns.flat_map { native.scan(it).flatten }
  defined += native.scan(/(?:SYSTEM|FILE)_CALL\((\w+)\)/).map { "posix_#{it.first}" }
  called = ruby.scan(/Primitive\.(\w+[?!]?)/) + native.scan(/\b(?:call_ruby_)?primitive\(\s*"(.+?)"/)
  assert called.size > 1000
  assert_equal [], called.flatten.uniq - defined
end
