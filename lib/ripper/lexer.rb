# frozen_string_literal: true

require "ripper/core"
require "ripper/token_pattern"

# A source as a list of tokens.
class Ripper
  def self.lex(source, filename = "-", lineno = 1, **) = Lexer.new(source, filename, lineno).lex(**)
  def self.tokenize(source, filename = "-", lineno = 1, **) = Lexer.new(source, filename, lineno).tokenize(**)

  # Collects the tokens and the errors.
  class Lexer < Ripper
    # The bits of Ripper::EXPR_BEG and the like, shown by name.
    class State
      attr_reader :to_int
      alias to_i to_int

      def initialize(bits)
        @to_int = bits
        freeze
      end

      def to_s = Ripper.lex_state_name(to_int)
      alias inspect to_s

      def [](key) = ([0, :to_int].include?(key) ? to_int : nil)
      def ==(other) = equal?(other) || to_int == other
      def &(other) = self.class.new(to_int & other)
      def |(other) = self.class.new(to_int | other)
      def allbits?(mask) = to_int.allbits?(mask)
      def anybits?(mask) = to_int.anybits?(mask)
      def nobits?(mask) = to_int.nobits?(mask)
      def pretty_print(printer) = printer.text(to_s)
    end

    # A token, or an error with its message.
    class Elem
      FIELDS = %i[pos event tok state message].freeze
      private_constant :FIELDS
      attr_accessor(*FIELDS)

      def initialize(pos, event, tok, state, message = nil)
        @pos = pos
        @event = event
        @tok = tok
        @state = State.new(state.to_int)
        @message = message
      end

      def to_a = message ? [pos, event, tok, state, message] : [pos, event, tok, state]
      def inspect = "#<#{self.class}: #{event}@#{pos.join(":")}:#{state}: #{tok.inspect}#{": #{message}" if message}>"
      alias to_s inspect

      def [](key)
        field = FIELDS.find.with_index { |name, index| [name, index].include?(key) }
        public_send(field) if field
      end

      def pretty_print(printer)
        parts = ["#{event}@#{pos.join(":")}", state.to_s, "token: #{tok.inspect}", *("message: #{message}" if message)]
        printer.group(2, "#<#{self.class}:", ">") do
          parts.each do |part|
            printer.breakable
            printer.text(part)
          end
        end
      end
    end

    attr_reader :errors

    def lex(**) = in_order(parse(**)).map(&:to_a)
    def tokenize(**) = in_order(parse(**)).map(&:tok)

    # The tokens and the errors. An error at the very end takes the place of the token before it.
    def scan(**)
      all = in_order(parse(**).then { errors + it })
      all.each_with_index do |error, index|
        before = all[index - 1]
        next unless error.event == :on_parse_error && error.tok.empty? && index.positive?
        next unless error.pos == [before.pos[0], before.pos[1] + before.tok.size]

        error.tok = before.tok
        error.pos = before.pos.dup
        all[index - 1, 2] = [error, before]
      end
    end

    # The tokens as they are read: the lines of a heredoc follow its opening.
    def parse(raise_errors: false)
      @errors = []
      @tokens = []
      @open_heredocs = []
      super()
      raise SyntaxError, errors.map(&:message).join(" ;") if raise_errors && errors.any?

      @tokens
    end

    private

    def in_order(tokens)
      tokens.group_by { it.pos[0] }.sort.flat_map do |_, line|
        line.sort_by.with_index do |token, at|
          (token.pos[1] << 30) + at
        end
      end
    end

    def add_token(event, text) = Elem.new([lineno, column], event, text, state).tap { @tokens << it }

    (SCANNER_EVENTS - %i[heredoc_beg heredoc_end tstring_content]).each do |name|
      event = :"on_#{name}"
      define_method(event) { |text| add_token(event, text) }
    end

    def on_heredoc_beg(text)
      @open_heredocs << []
      add_token(:on_heredoc_beg, text)
    end

    def on_tstring_content(text)
      @open_heredocs.last&.push(@tokens.size) if column.zero?
      add_token(:on_tstring_content, text)
    end

    def on_heredoc_end(text)
      @heredoc_lines = @open_heredocs.pop
      add_token(:on_heredoc_end, text)
    end

    # The indentation that a heredoc drops becomes tokens of its own.
    def on_heredoc_dedent(contents, width)
      @heredoc_lines.reverse_each do |index|
        line = @tokens[index]
        indentation = line.tok.dup.byteslice(0, count = dedent_string(line.tok, width))
        next if count.zero?

        spaces = Elem.new(line.pos.dup, :on_ignored_sp, indentation, line.state)
        line.pos[1] += count
        @tokens[index, 1] = line.tok.empty? ? [spaces] : [spaces, line]
      end
      contents
    end

    [:compile_error, *PARSER_EVENTS].each do |name|
      next unless name.end_with?("_error")

      event = name == :compile_error ? name : :"on_#{name}"
      define_method(event) do |message, culprit = nil|
        place = culprit.is_a?(Elem) ? culprit : Elem.new([lineno, column], event, token, state)
        errors << Elem.new(place.pos, event, place.tok, place.state, message)
      end
    end
  end
end
