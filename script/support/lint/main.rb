# frozen_string_literal: true

# The program behind script/lint: reads the options, lists the files and runs each check on them.
require "optparse"
require_relative "checks"

# The files that Git tracks or would add, relative to the project.
def project_files(paths)
  listing, status = Open3.capture2("git", "--literal-pathspecs", "ls-files", "-z", "--cached", "--others",
                                   "--exclude-standard", "--", *paths)
  abort "script/lint: Git could not list the files" unless status.success?
  listing.split("\0").uniq.select { File.file?(_1) }
end

options = {}
parser = OptionParser.new("usage: script/lint [OPTION...] [FILE or FOLDER...]")
parser.on("--fix", "apply clang-format and RuboCop's safe corrections, and skip the slow checks")
parser.on("--only NAMES", Array, "some of #{Lint::Checks::NAMES.join(",")}")
begin
  paths = parser.parse(ARGV, into: options).map { File.realpath(_1) }
  names = options.fetch(:only) { Lint::Checks::NAMES - (options[:fix] ? %w[hidden-cycles clang-tidy] : []) }
  raise OptionParser::InvalidArgument, "--only #{names.join(",")}" unless (names - Lint::Checks::NAMES).empty?
rescue OptionParser::ParseError, SystemCallError => e
  abort "script/lint: #{e.message.sub(/ @ \w+/, "")}\n#{parser}"
end

$stdout.sync = true
Dir.chdir(Project::ROOT)
checks = Lint::Checks.new(project_files(paths), fix: options[:fix])
results = names.map { |name| checks.run(name).tap { puts "#{name}: #{_1 ? "ok" : "FAILED"}" } }
exit results.all?
