# frozen_string_literal: true

# The test runner behind script/test: reads the options, runs the plan's jobs in parallel and adds up their counts.
require "optparse"
require_relative "../workers"
require_relative "plan"

SHOWN_LINES = 60
TIMEOUT = 120
EMULATED_TIMEOUT = 900

def report(job, result)
  lines = result.output.lines(chomp: true)
  lines[SHOWN_LINES..] = "(#{lines.size - SHOWN_LINES} more lines)" if lines.size > SHOWN_LINES
  puts ["FAILED #{job}: #{result.problem}", *lines.map { "  #{_1}" }].join("\n")
end

def find_executable(name)
  folders = name.include?("/") ? ["."] : ENV.fetch("PATH").split(":")
  folders.map { File.expand_path(name, _1) }.find { File.file?(_1) && File.executable?(_1) } or
    abort "script/test: #{name} is not a program"
end

options = { mode: Testing::Plan::MODES.keys, preset: "release", jobs: Etc.nprocessors }
parser = OptionParser.new("usage: script/test [OPTION...] [FILE or FOLDER...]")
parser.on("--mode NAMES", Array, "some of #{options[:mode].join(",")} (all)")
parser.on("--preset NAME", "the build to test: release, package, debug, sanitizers, races, claims or arm64 (release)")
parser.on("--ruby COMMAND", /\s*\S.*/, "run the behaviour tests on another Ruby, and build nothing")
parser.on("--jobs COUNT", Integer, "processes at once (#{options[:jobs]})")
parser.on("--timeout SECONDS", Integer, "for each process (#{TIMEOUT}, or #{EMULATED_TIMEOUT} under emulation)")
begin
  plan = Testing::Plan.new(parser.parse(ARGV, into: options))
  emulates = options[:preset].start_with?("arm64")
  options[:timeout] ||= emulates ? EMULATED_TIMEOUT : TIMEOUT
  unknown_modes = options[:mode] - Testing::Plan::MODES.keys
  raise OptionParser::InvalidArgument, "--mode #{unknown_modes.join(",")}" unless unknown_modes.empty?

  %i[jobs timeout].each { raise OptionParser::InvalidArgument, "--#{_1} #{options[_1]}" if options[_1] < 1 }
rescue OptionParser::ParseError, SystemCallError => e
  abort "script/test: #{e.message.sub(/ @ \w+/, "")}\n#{parser}"
end

if options[:ruby]
  executable, *flags = Project.command(options[:ruby])
  jobs = plan.jobs_for_other_ruby(find_executable(executable), *flags)
else
  exit 1 if plan.needs_shinku? && !system(File.join(Project::ROOT, "script/build"), options[:preset])
  if emulates
    plan.leave_out_for_emulation
    Project.use_compilers_of(Project.build_folder(options[:preset]))
    ENV["TEST_EMULATOR"] = find_executable("qemu-aarch64")
  end
  jobs = plan.jobs_for_shinku(File.join(Project.build_folder(options[:preset]), "bin"), options[:mode])
end
abort "script/test: found no tests to run" if jobs.empty?

$stdout.sync = true
trap(:INT) { exit 130 }
puts "Running #{jobs.size} test #{jobs.one? ? "process" : "processes"}"
results = Workers.map(jobs, count: options[:jobs]) do |job|
  job.run(options[:timeout]).tap { report(job, _1) if _1.problem }
end
puts "#{results.sum(&:passed)} passed, #{results.sum(&:failed)} failed"
exit results.none?(&:problem)
