# frozen_string_literal: true

require "ripper/core"

# A source as a tree of Arrays. It is nil if the source has an error.
class Ripper
  def self.sexp(source, filename = "-", lineno = 1, raise_errors: false)
    SexpBuilderPP.new(source, filename, lineno).__send__(:tree, raise_errors)
  end

  def self.sexp_raw(source, filename = "-", lineno = 1, raise_errors: false)
    SexpBuilder.new(source, filename, lineno).__send__(:tree, raise_errors)
  end

  # Makes an Array of each event and its arguments.
  class SexpBuilder < Ripper
    attr_reader :error

    private

    def tree(raise_errors)
      made = parse
      raise SyntaxError, error if error? && raise_errors

      made unless error?
    end

    rules = (PARSER_EVENTS - %i[heredoc_dedent parse_error]).map { "def on_#{it}(*parts) = [:#{it}, *parts]" }
    tokens = SCANNER_EVENTS.map { "def on_#{it}(text) = [:@#{it}, text, [lineno, column]]" }
    class_eval(["private", *rules, *tokens].join("\n"), __FILE__, __LINE__)

    def on_parse_error(message) = @error = message
    alias compile_error on_parse_error

    def on_heredoc_dedent(contents, width)
      list = contents
      while list.is_a?(Array) && list[0].is_a?(Symbol) && list[0].end_with?("_add")
        dedent_element(list[2], width)
        list = list[1]
      end
      contents
    end

    def dedent_element(part, width)
      dedent_string(part, width) if part.is_a?(String)
      part[2][1] += dedent_string(part[1], width) if part.is_a?(Array) && part[0] == :@tstring_content
      part
    end
  end

  # Makes flat Arrays of the lists that the grammar builds an element at a time.
  class SexpBuilderPP < SexpBuilder
    private

    def _dispatch_event_new = []
    def _dispatch_event_push(list, item) = list << item

    PARSER_EVENT_TABLE.each do |event, arity|
      alias_method :"on_#{event}", :_dispatch_event_new if event.end_with?("_new") && arity.zero?
      alias_method :"on_#{event}", :_dispatch_event_push if event.end_with?("_add")
    end

    def on_heredoc_dedent(contents, width) = contents.each { dedent_element(it, width) }
    def on_mlhs_paren(list) = [:mlhs, *list]
    def on_mlhs_add_star(list, rest) = list << [:rest_param, rest]
    def on_mlhs_add_post(list, last) = list.concat(last)
  end
end
