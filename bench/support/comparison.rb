# frozen_string_literal: true

require "optparse"
require_relative "../../script/support/project"

# What the tools that compare two Rubies share: their command line, and how they sum up.
class Comparison
  # One of the Rubies failed, or they gave different results.
  class Failure < StandardError; end

  attr_reader :options, :arguments

  # The block may add options to the parser.
  def initialize(tool, usage)
    @options = { ruby: File.join(Project.build_folder, "bin/shinku") }
    @parser = OptionParser.new("usage: #{tool} --against COMMAND [OPTION...] #{usage}")
    @parser.on("--against COMMAND", "the Ruby to compare with, and its flags")
    @parser.on("--ruby COMMAND", "the Ruby to measure, and its flags (build/bin/shinku)")
    yield @parser if block_given?
    @arguments = @parser.parse(ARGV, into: @options)
    abort_with_usage if !@options[:against] || @options.fetch(:rounds, 1) < 1
    $stdout.sync = true
  rescue OptionParser::ParseError => e
    abort "#{tool}: #{e.message}\n#{@parser}"
  end

  def abort_with_usage = abort(@parser.to_s)

  # The words of our command, and of theirs.
  def rubies = @options.values_at(:ruby, :against).map { Project.command(_1) }

  def self.times(ratio) = format("%.2fx", ratio)
  def self.geometric_mean(values) = Math.exp(values.sum { Math.log(_1) } / values.size)
  def self.median(values) = values.sort[values.size / 2]
end
