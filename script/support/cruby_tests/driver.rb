# frozen_string_literal: true

# Runs tests of one file of CRuby's, on its own framework, and tells CRubyTests::Suite how each ends.
require "fileutils"
require "test/unit"

# What the framework's test cases report to.
class Outcome
  attr_reader :failure

  def options = {}
  def info_signal = nil
  def record(*) = nil

  def puke(_suite, _name, error)
    places = error.backtrace.to_a.grep_v(%r{/tool/lib/|#{__FILE__}}o).first(4)
    @failure ||= "#{error.class}: #{error.message.b[0, 2000]}\n  #{places.join("\n  ").b}".b # rubocop:disable Naming/MemoizedInstanceVariableName
  end
end

Test::Unit::Runner.class_variable_set(:@@stop_auto_run, true) # rubocop:disable Style/ClassVars
scratch, file = ARGV.shift(2)

# Test extensions exist only in CRuby's build tree. With empty ones a file loads, and the tests that use them
# fail there too.
File.binread(file).scan(%r{require ["'](-test-/[\w/]+)}) do |(feature)|
  FileUtils.mkdir_p(File.dirname(path = "#{scratch}/lib/#{feature}.rb"))
  FileUtils.touch(path)
end
# So that a file loads without `callcc`, which few of its tests need.
unless $LOAD_PATH.resolve_feature_path("continuation")
  FileUtils.mkdir_p("#{scratch}/lib")
  FileUtils.touch("#{scratch}/lib/continuation.rb")
end
$LOAD_PATH.unshift("#{scratch}/lib")
require file

tests = Test::Unit::TestCase.test_suites.flat_map { |suite| suite.test_methods.map { ["#{suite}##{_1}", [suite, _1]] } }
tests = tests.to_h.transform_keys { _1.dup.force_encoding("UTF-8") }
names = File.readlines("#{scratch}/names", chomp: true, encoding: "UTF-8")
names = tests.keys.sort if names.empty?
owner = Process.pid
tell = ->(*message) { File.binwrite("#{scratch}/messages", Marshal.dump(message)) if Process.pid == owner }
tell[:names, names]
names.each do |name|
  suite, method = tests[name]
  next tell[:result, name, "is not defined"] unless suite

  outcome = Outcome.new
  suite.new(method).tap { _1._assertions = 0 }.run(outcome)
  tell[:result, name, outcome.failure]
end
