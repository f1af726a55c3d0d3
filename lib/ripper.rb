# frozen_string_literal: true

# Ripper is Prism's translation of it, with what that leaves out: sources other than Strings, and tokens for spaces.
require "prism"
require "prism/translation/ripper/shim"
require "prism/translation/ripper/sexp"

module Prism
  module Translation
    # See the head of this file.
    class Ripper
      # The text of a String or an IO.
      READ = lambda do |source|
        next Enumerator.produce { source.gets }.take_while(&:itself).join if source.respond_to?(:gets)

        String.try_convert(source) or raise TypeError, "wrong argument; expected String or IO, but got #{source.class}"
      end

      # Lets the parser take any source.
      module AnySource
        def initialize(source, *) = super(READ[source], *)
      end

      # Fills the gaps between tokens.
      module Spaces
        def lex(source, filename = "-", lineno = 1, **)
          lines = READ[source].lines
          tokens = super(lines.join, filename, lineno, **).map(&:to_a)
          ending = [[lineno + lines.size, 0], nil, ""]
          place = [lineno, 0]
          state = Lexer::State.new(EXPR_BEG)
          filled = [*tokens, ending].flat_map do |token|
            spaces = Spaces.between(lines, lineno, place, token[0]).map { |start, text| [start, :on_sp, text, state] }
            place = Spaces.end_of(token[0], token[2])
            state = token[3]
            spaces << token
          end
          filled[...-1]
        end

        def tokenize(...) = lex(...).map { |token| token[2] }

        def self.end_of((line, column), text)
          last_break = text.b.rindex("\n")
          last_break ? [line + text.b.count("\n"), text.bytesize - last_break - 1] : [line, column + text.bytesize]
        end

        # One place and text for each line that has any.
        def self.between(lines, lineno, from, to)
          (from[0]..to[0]).filter_map do |line|
            start = line == from[0] ? from[1] : 0
            text = lines[line - lineno]&.byteslice(start...(line == to[0] ? to[1] : nil))
            [[line, start], text] if text&.b&.match?(/\A(?:\s|\\\r?\n)+\z/)
          end
        end
      end

      prepend AnySource
      singleton_class.prepend Spaces
      private_constant :READ, :AnySource, :Spaces
    end
  end
end
