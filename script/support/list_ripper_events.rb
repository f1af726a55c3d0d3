# frozen_string_literal: true

# Prints Ripper's events for each file that the input names, one on a line, and a NUL after each file.
require "ripper"

# The result of an event is its number, so an argument shows which event made it.
class EventLister < Ripper
  def list
    @lines = []
    parse
    @lines.join
  rescue ArgumentError => e
    "#{e.message}\n"
  end

  private

  [*EVENTS.map { "on_#{_1}" }, "compile_error"].each do |event|
    define_method(event) do |*arguments|
      @lines << "#{event}#{arguments.inspect} #{lineno}:#{column} #{state}\n".b
      @lines.size
    end
  end
end

$stdin.readlines(chomp: true).each { print EventLister.new(File.read(_1, encoding: "UTF-8")).list, "\0" }
