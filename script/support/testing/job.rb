# frozen_string_literal: true

require "shellwords"
require "tmpdir"
require_relative "../project"

module Testing
  # One process of a test run. It is expected to print "N passed, N failed".
  class Job
    # `problem` is nil if all went well.
    Result = Struct.new(:passed, :failed, :problem, :output)

    SUMMARY = /^(\d+) passed, (\d+) failed\n/
    ENVIRONMENT = { "LANG" => "C.UTF-8", "LC_ALL" => nil, "LC_CTYPE" => nil, "RUBYOPT" => nil, "RUBYLIB" => nil }.freeze

    def self.for_test_file(file, ruby, flags, skipped: [])
      new([ruby, *flags, file],
          "TEST_RUBY" => ruby, "TEST_RUBY_FLAGS" => flags.join(" "), "TEST_SKIPPED" => skipped.join("\n"))
    end

    def initialize(command, environment = {})
      @command = command
      @environment = ENVIRONMENT.merge(environment)
    end

    def to_s = @command.map { _1.delete_prefix("#{Project::ROOT}/") }.shelljoin.gsub("\\=", "=")

    def run(seconds)
      Dir.mktmpdir("shinku") do |folder|
        log = File.join(folder, "output")
        status = execute(seconds, folder, log)
        judge(File.read(log, encoding: "UTF-8").scrub, status, seconds)
      end
    rescue SystemCallError => e
      Result.new(0, 1, e.message, "")
    end

    private

    # Returns nil if the time ran out. The process leads its own group, so that what it started ends with it.
    def execute(seconds, folder, log)
      executable, *arguments = @command
      options = { in: File::NULL, %i[out err] => log, chdir: Project::ROOT, pgroup: true }
      pid = spawn(@environment.merge("TMPDIR" => folder), [executable, executable], *arguments, **options)
      Process.detach(pid).join(seconds)&.value
    ensure
      end_group(pid) if pid
    end

    def end_group(pid)
      Process.kill(:KILL, -pid)
    rescue Errno::ESRCH
      # Nothing was left.
    end

    # A process that ends badly is one more failure, whatever it counted before.
    def judge(output, status, seconds)
      passed, failed = output.scan(SUMMARY).last&.map(&:to_i)
      bad_end = if !status then "still running after #{seconds} s"
                elsif status.signaled? then "killed by SIG#{Signal.signame(status.termsig)}"
                elsif !status.success? && failed.to_i.zero? then "exit status #{status.exitstatus}"
                elsif !passed then "printed no summary"
                elsif (passed + failed).zero? then "ran no test"
                end
      problem = bad_end || ("#{failed} of #{passed + failed} tests" if failed.positive?)
      Result.new(passed.to_i, failed.to_i + (bad_end ? 1 : 0), problem, output.gsub(SUMMARY, ""))
    end
  end
end
