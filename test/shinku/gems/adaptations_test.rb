# frozen_string_literal: true

require_relative "gem_helper"

test "Rails' error page finds the call that failed in a template, without CRuby's syntax tree" do
  in_workshop do |shop|
    shop.publish("actionpack", { "lib/action_dispatch/middleware/exception_wrapper.rb" => <<~RUBY }, version: "8.1")
      module ActionDispatch
        class ExceptionWrapper
          class SourceMapLocation
            def initialize(location, template) = (@location, @template = location, template)
            def __getobj__ = @location
            def spot(_) = RubyVM::AbstractSyntaxTree
          end
        end
      end
    RUBY
    program = <<~'RUBY'
      template = Object.new
      def template.compiled_source = "def render\n  [String].each { @title = it.titel }\nend"
      def template.translate_location(_, spot) = spot.values_at(:first_lineno, :first_column, :last_column)
      Object.module_eval(template.compiled_source, "show.html.erb", 0)
      error = (render rescue $!)
      p ActionDispatch::ExceptionWrapper::SourceMapLocation.new(error.backtrace_locations[0], template).spot(error)
    RUBY
    shop.install("actionpack")
    spot = shop.run("ruby", "-raction_dispatch/middleware/exception_wrapper", "-e", program)
    assert_equal "[2, 29, 35]\n", spot
  end
end

test "StackProf is told to sample outside its signal handler" do
  in_workshop do |shop|
    files = { "lib/stackprof.rb" => "module StackProf; def self.use_postponed_job! = print('postponed'); end" }
    shop.write(files)
    assert_equal "", shop.run("ruby", "-Ilib", "-rstackprof", "-e", "")
    shop.publish("stackprof", files)
    shop.install("stackprof")
    assert_equal "postponed", shop.run("ruby", "-rstackprof", "-e", "")
  end
end

test "test-unit explains a failure with power_assert" do
  in_workshop do |shop|
    source = "class A < Test::Unit::TestCase\n  def test_sum\n    assert { 'abc'.upcase.empty? }\n  end\nend\n"
    shop.write({ "a.rb" => source })
    assert_match(/\|\s+false\n\s+"ABC"/, shop.run("ruby", "-rtest/unit", "a.rb"))
  end
end

test "the debug gem stops at a line's breakpoint, steps and shows variables" do
  in_workshop do |shop|
    shop.write({ "a.rb" => "def double(count)\n  twice = count * 2\n  twice\nend\nputs double(21) + 1\n" })
    printed = shop.run("rdbg", "-e", "b 2;; c;; n;; p twice;; bt;; c", "a.rb", env: { "NO_COLOR" => "1" })
    ["Stop by #0", "=> 42", "Object#double(count=21)", "43"].each { assert_match it, printed }
  end
end
