# frozen_string_literal: true

require "ripper.so"

# Calls a method for each token and each rule of a source. Unless a subclass defines it, it gives its first argument.
class Ripper
  PARSER_EVENTS = PARSER_EVENT_TABLE.keys
  SCANNER_EVENTS = SCANNER_EVENT_TABLE.keys
  EVENTS = PARSER_EVENTS + SCANNER_EVENTS

  def self.parse(source, filename = "(ripper)", lineno = 1) = new(source, filename, lineno).parse

  private

  PARSER_EVENT_TABLE.merge(SCANNER_EVENT_TABLE).group_by(&:last).each do |arity, events|
    names = Array.new(arity) { "part#{it}" }
    class_eval <<~RUBY, __FILE__, __LINE__ + 1
      def _dispatch_#{arity}(#{names.join(", ")}) = #{names.first || "nil"} # def _dispatch_2(part0, part1) = part0
    RUBY
    events.map(&:first).each { |event| alias_method :"on_#{event}", :"_dispatch_#{arity}" }
  end

  def warn(_format, *_arguments) = nil
  def warning(_format, *_arguments) = nil
  def compile_error(_message) = nil
end
