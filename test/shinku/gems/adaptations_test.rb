# frozen_string_literal: true

require_relative "gem_helper"

test "the files of the listed gems read the engine's name as CRuby's, and no others do" do
  listed = %w[lib/concurrent-ruby/concurrent/utility/engine.rb lib/thread_safe.rb lib/thread_safe/cache.rb lib/prism.rb
              lib/rubocop/ast/processed_source.rb lib/fiddle.rb lib/ffi.rb lib/skiptrace.rb]
  others = %w[lib/fiddler.rb lib/concurrent.rb]
  in_workshop do |shop|
    shop.write((listed + others).to_h { [it, "puts RUBY_ENGINE"] })
    names = shop.run("ruby", "-e", "ARGV.each { require File.expand_path(it) }", *listed, *others).split
    assert_equal [*listed.map { "ruby" }, *others.map { "shinku" }], names
  end
end

test "so does the extconf.rb of one, which RubyGems runs from its own folder" do
  in_workshop do |shop|
    names = %w[ffi_c bootsnap skiptrace debug_inspector redis_client/hiredis other]
    shop.write(names.to_h { ["ext/#{it}/extconf.rb", "print RUBY_ENGINE"] })
    assert_equal([*["ruby"] * 5, "shinku"], names.map { shop.run("ruby", "-C", "ext/#{it}", "extconf.rb") })
  end
end

test "Rails' error page finds the call that failed in a template, without RubyVM" do
  in_workshop do |shop|
    shop.write({ "action_dispatch/middleware/exception_wrapper.rb" => <<~RUBY })
      module ActionDispatch
        class ExceptionWrapper
          class SourceMapLocation
            def initialize(location, template) = (@location, @template = location, template)
            def __getobj__ = @location
            def spot(_) = RubyVM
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
    spot = shop.run("ruby", "-I.", "-raction_dispatch/middleware/exception_wrapper", "-e", program)
    assert_equal "[2, 29, 35]\n", spot
  end
end

test "StackProf is told to sample outside its signal handler" do
  in_workshop do |shop|
    shop.write({ "lib/stackprof.rb" => "module StackProf; def self.use_postponed_job! = print('postponed'); end" })
    assert_equal "postponed", shop.run("ruby", "-Ilib", "-rstackprof", "-e", "")
  end
end

test "test-unit runs without power_assert" do
  in_workshop do |shop|
    program = "class A < Test::Unit::TestCase; def test_sum = assert_equal(2, 1 + 1); end"
    assert_match "1 tests, 1 assertions, 0 failures", shop.run("ruby", "-rtest/unit", "-e", program)
  end
end
