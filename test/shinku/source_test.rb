# frozen_string_literal: true

require "fileutils"
require_relative "../test_helper"

test "no source overflows the parser's stack" do
  assert_raises(SyntaxError, /nesting too deep/) { eval("1#{".a" * 300_000}") } # rubocop:disable Security/Eval
  nested = "#{"(" * 3000}1#{")" * 3000}"
  assert_equal 1, Fiber.new { eval(nested) }.resume # rubocop:disable Security/Eval
end

test "only the listed gems read RUBY_ENGINE as ruby" do
  with_temp_dir do |folder|
    { "lib/concurrent-ruby/concurrent" => "ruby", "lib/other" => "shinku" }.each do |part, name|
      FileUtils.mkdir_p("#{folder}/#{part}")
      File.write("#{folder}/#{part}/engine.rb", "print RUBY_ENGINE")
      assert_equal name, run_ruby("#{folder}/#{part}/engine.rb")[0]
    end
  end
end
