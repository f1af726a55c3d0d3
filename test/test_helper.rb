# frozen_string_literal: true

# The test framework. It leans on little of the core library, so that one broken method fails only its own tests.
#
# A test runs as soon as it is defined. The file ends by printing "N passed, N failed", which script/test adds up.
module Test
  # Not a StandardError, so that a bare `rescue` in the code under test cannot swallow it.
  class Failure < Exception; end # rubocop:disable Lint/InheritException

  @skipped = (ENV["TEST_SKIPPED"] || "").split("\n")
  @passed = 0
  @failed = 0
  @assertions = 0
  @temporary_names = 0

  class << self
    def run(name)
      return if name.start_with?(*@skipped)

      before = @assertions
      yield
      raise Failure, "the test asserts nothing" if @assertions == before

      @passed += 1
    rescue Exception => e # rubocop:disable Lint/RescueException
      @failed += 1
      report(name, e)
    end

    def count_assertion = @assertions += 1

    def temporary_path = "#{ENV["TMPDIR"] || "/tmp"}/shinku-test-#{Process.pid}-#{@temporary_names += 1}"

    def remove_tree(path)
      return File.unlink(path) if File.symlink?(path) || !File.directory?(path)

      Dir.children(path).each { |name| remove_tree("#{path}/#{name}") }
      Dir.rmdir(path)
    end

    def finish
      $stdout.puts "#{@passed} passed, #{@failed} failed"
      exit 1 if @failed > 0
    end

    private

    def report(name, error)
      $stdout.puts "FAILED: #{name}"
      $stdout.puts(Failure === error ? "  #{error.message}" : "  #{error.class}: #{error.message}")
      lines = (error.backtrace || []).reject { |line| line.include?("test_helper.rb:") }
      lines.first(8).each { |line| $stdout.puts "    #{line}" }
    end
  end

  # What a test's block can call.
  module Assertions
    def assert(value, message = nil) = verify_that(value, message) { "expected a true value, got #{value.inspect}" }
    def refute(value, message = nil) = verify_that(!value, message) { "expected nil or false, got #{value.inspect}" }
    def assert_nil(actual, message = nil) = assert_same(nil, actual, message)

    def assert_equal(expected, actual, message = nil)
      verify_that(expected == actual, message) { "expected #{expected.inspect}, got #{actual.inspect}" }
    end

    def assert_same(expected, actual, message = nil)
      verify_that(expected.equal?(actual), message) { "expected the object #{expected.inspect}, got #{actual.inspect}" }
    end

    # The pattern is a Regexp, or a String that the text must include.
    def assert_match(pattern, text, message = nil)
      found = String === pattern ? text.include?(pattern) : pattern.match?(text)
      verify_that(found, message) { "expected #{text.inspect} to match #{pattern.inspect}" }
    end

    def assert_in_delta(expected, actual, delta = 1e-9, message = nil)
      verify_that((expected - actual).abs <= delta, message) { "expected #{expected} within #{delta}, got #{actual}" }
    end

    # Returns the exception. The message is the whole String, or a Regexp.
    def assert_raises(klass, message = nil)
      begin
        yield
      rescue Failure
        raise
      rescue Exception => e # rubocop:disable Lint/RescueException
        verify_that(klass === e) { "expected #{klass}, got #{e.class}: #{e.message}" }
        verify_that(!message || message === e.message) { "expected #{message.inspect}, got #{e.message.inspect}" }
        return e
      end
      raise Failure, "expected #{klass}, but nothing was raised"
    end

    # Runs the Ruby under test, in the current mode unless `flags` replaces it. Returns [stdout, stderr, status].
    #
    #   output, errors, status = run_ruby("-e", "puts gets", stdin: "hello")
    def run_ruby(*arguments, stdin: "", env: {}, chdir: nil, flags: (ENV["TEST_RUBY_FLAGS"] || "").split)
      with_temp_dir do |folder|
        File.write("#{folder}/in", stdin)
        options = { in: "#{folder}/in", out: "#{folder}/out", err: "#{folder}/err" }
        options[:chdir] = chdir if chdir
        _, status = Process.wait2(Process.spawn(env, ruby_executable, *flags, *arguments, **options))
        [File.read("#{folder}/out"), File.read("#{folder}/err"), status]
      end
    end

    def ruby_executable = ENV["TEST_RUBY"] || File.readlink("/proc/self/exe")

    # Yields the path of a new folder, and removes it afterwards.
    def with_temp_dir
      folder = Test.temporary_path
      Dir.mkdir(folder, 0o700)
      begin
        yield folder
      ensure
        Test.remove_tree(folder)
      end
    end

    private

    def verify_that(condition, context = nil)
      Test.count_assertion
      raise Failure, (context ? "#{context}: #{yield}" : yield) unless condition

      true
    end
  end
end

# On the main object alone, so that the assertions do not show among the methods of other objects.
extend Test::Assertions # rubocop:disable Style/MixinUsage

def test(name, &) = Test.run(name, &)

at_exit { Test.finish }
