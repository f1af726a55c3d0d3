# frozen_string_literal: true

require "ripper/lexer"

class Ripper
  # Folds over the tokens of a source. A subclass defines on_ident and the like, or on_default for all the others.
  class Filter
    def initialize(source, filename = "-", lineno = 1)
      @ripper_lexer = Lexer.new(source, filename, lineno)
      @ripper_token = nil
    end

    def filename = @ripper_lexer.filename
    def lineno = @ripper_token&.dig(0, 0)
    def column = @ripper_token&.dig(0, 1)
    def state = @ripper_token&.at(3)

    def parse(initial = nil)
      @ripper_lexer.lex.reduce(initial) do |data, token|
        _, event, text = @ripper_token = token
        respond_to?(event, true) ? __send__(event, text, data) : on_default(event, text, data)
      end
    end

    private

    def on_default(_event, _token, data) = data
  end
end
