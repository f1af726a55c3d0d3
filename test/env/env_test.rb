# frozen_string_literal: true

require_relative "../test_helper"

test "variables are set, read as frozen copies and deleted" do
  ENV["SHINKU_A"] = "é"
  assert_equal ["é", true, true], [ENV["SHINKU_A"], ENV["SHINKU_A"].frozen?, ENV.key?("SHINKU_A")]
  assert_equal ["é", nil], [ENV.delete("SHINKU_A"), ENV["SHINKU_A"]]
  assert_raises(KeyError, 'key not found: "SHINKU_A"') { ENV.fetch("SHINKU_A") }
end

test "names and values are checked" do
  assert_raises(TypeError) { ENV[:a] }
  assert_raises(TypeError) { ENV["SHINKU_A"] = 1 }
  assert_raises(ArgumentError, /null byte/) { ENV["SHINKU_A"] = "\0" }
  assert_raises(Errno::EINVAL) { ENV["a=b"] = "c" }
  assert_raises(TypeError) { ENV.freeze }
end

test "ENV acts as a Hash" do
  saved = ENV.to_h
  ENV.replace("A" => "1", "B" => "2")
  ENV.merge!("B" => "3") { |_, old, new| old + new }
  assert_equal [{ "B" => "23" }, "A", 2], [ENV.select { |_, value| value.size > 1 }, ENV.key("1"), ENV.size]
  assert_nil(ENV.reject! { false })
  assert_equal '{"A" => "1"}', ENV.delete_if { |name, _| name == "B" }.inspect
ensure
  ENV.replace(saved)
end

test "children inherit it" do
  ENV["SHINKU_B"] = "passed"
  assert_equal "passed\n", `echo $SHINKU_B`
end
