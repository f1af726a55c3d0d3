# frozen_string_literal: true

require "fileutils"
require "io/wait"
require "tmpdir"

module CRubyTests
  # A checkout of CRuby's tests. Each file has a process of its own, and a crash or a hang costs only one test.
  class Suite
    DRIVER = "#{__dir__}/driver.rb".freeze

    def initialize(checkout, timeout)
      @checkout = checkout
      @timeout = timeout
      @tests, @tools = [%w[test/mri test/tool/lib], %w[test tool/lib]]
                       .map { |pair| pair.map { File.join(checkout, _1) } }.find { |_, tools| File.directory?(tools) }
      abort "#{checkout} does not hold CRuby's tests" unless @tests
    end

    def files = Dir.glob("ruby/**/test_*.rb", base: @tests)

    def passing_on_reference(cruby, file)
      record = File.join(@checkout, "results", "#{file}.txt")
      unless File.exist?(record)
        names = run(cruby, file, []).reject { |_, failure| failure }.keys
        FileUtils.mkdir_p(File.dirname(record))
        File.binwrite(record, names.join("\n"))
      end
      File.readlines(record, chomp: true, encoding: "UTF-8")
    end

    # Maps each test to the message of its failure, or to nil. No names means all of them.
    def run(ruby, file, names)
      results = {}
      loop do
        finished = results.size
        output = run_process(ruby, file, names - results.keys) do |event, subject, failure|
          event == :names ? names |= subject : results[subject] = failure
        end
        left = names - results.keys
        results[left.shift] = "did not finish\n#{output}" if left.any?
        return results.merge(left.to_h { [_1, "was not reached"] }) if left.empty? || stuck?(results, finished)
      end
    end

    private

    # As when the file does not load.
    def stuck?(results, finished) = results.size == finished + 1 && results.size > 2 && results.values.all?

    # Yields each message of the driver, and returns the end of what the process printed.
    def run_process(ruby, file, names)
      Dir.mktmpdir("t") do |scratch|
        File.binwrite("#{scratch}/names", names.join("\n"))
        File.mkfifo("#{scratch}/messages")
        File.open("#{scratch}/messages", "r+b") do |messages|
          pid = spawn({ "LANG" => "C.UTF-8", "TMPDIR" => scratch }, ruby, "-w", "-I#{@tools}", "-I#{@tests}/lib",
                      DRIVER, scratch, File.join(@tests, file),
                      chdir: scratch, pgroup: true, in: File::NULL, %i[out err] => "#{scratch}/log")
          ending = Thread.new { Process.wait(pid).then { messages.syswrite(Marshal.dump(nil)) } }
          while messages.wait_readable(@timeout) && (message = Marshal.load(messages)) # rubocop:disable Security/MarshalLoad
            yield message
          end
          kill_group(pid)
          ending.join
        end
        File.readlines("#{scratch}/log").last(25).join.scrub
      end
    end

    def kill_group(pid)
      Process.kill(:KILL, -pid)
    rescue Errno::ESRCH
      nil
    end
  end
end
