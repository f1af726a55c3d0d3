# frozen_string_literal: true

require_relative "../../test_helper"
require_relative "packing"

# Those whose names end in .rbc are compiled.
def with_library(files)
  with_temp_dir do |root|
    folder = "#{File.realpath(root)}/my lïb"
    files.each do |name, text|
      write_files(folder, "source" => text, name => text)
      next unless name.end_with?(".rbc")

      assert run_ruby("--compile", "source", "-o", name, chdir: folder).last.success?
    end
    yield(->(code) { run_ruby("-Ifirst", "-Isecond", "-e", code, chdir: folder).first(2).join }, folder)
  end
end

test "require and require_relative find compiled files, once under any of their names" do
  with_library("first/a.rbc" => "require_relative 'a/b'; p :a", "first/a/b.rbc" => "require 'a'; p :b") do |run|
    assert_equal ":b\n:a\n[true, false, false, false, false]\n[\"b.rbc\", \"a.rbc\"]\n:rb\nnil\n", run.call(<<~RUBY)
      p %w[a a.rb a.rbc ./first/a a/b].map { require _1 }
      p $".last(2).map { File.basename(_1) }, $:.resolve_feature_path("a").first, Object.autoload?(:Gem) && nil
    RUBY
    assert_equal ":b\n:a\n:a\n", run.call('require "a"; $".pop; require "a.rb"')
  end
end

test "the first folder wins, and in one folder the source" do
  files = { "first/a.rbc" => "p 1", "second/a.rb" => "p 2", "first/b.rb" => "p 3", "first/b.rbc" => "p 4" }
  with_library(files) do |run|
    assert_equal "1\n3\n", run.call('require "a"; require "b"; require "b.rbc"')
    assert_equal "4\n", run.call('require "b.rbc"; require "b"')
  end
end

test "autoload takes a compiled file" do
  with_library("first/a.rbc" => "class A; p defined?(A), Object.autoload?(:A); end") do |run|
    assert_equal %("constant"\nnil\nA\nfalse\n), run.call('autoload :A, "a"; p A, require("a")')
    assert_equal %("constant"\nnil\nA\n), run.call('autoload :A, "a.rb"; require "a"; p A')
  end
end

test "a gem may have only compiled files" do
  specification = "Gem::Specification.new('shut', '1') { _1.summary = _1.author = 'x' }"
  with_library("gems/shut-1/lib/shut.rbc" => "p :shut", "specifications/shut-1.gemspec" => specification) do |run|
    assert_equal ":shut\n", run.call('ENV["GEM_HOME"] = Dir.pwd; require "shut"')
  end
end

test "a damaged one says so, and a packed one is found" do
  with_library("first/a.rbc" => "A = __FILE__", "first/b.rbc" => "") do |run, folder|
    File.truncate("#{folder}/first/b.rbc", 30)
    assert_match(/truncated.*LoadError/n, run.call('require "b"').b)
    program, = pack_evaluator(folder)
    assert_values(program, "/", '$: << "/.packed/app/first"; require "a"; A' => "/.packed/app/first/a.rbc")
  end
end
