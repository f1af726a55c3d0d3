# frozen_string_literal: true

require "ripper/core"
require Ripper.const_defined?(:EXPR_BEG) ? "prism/translation/ripper/lexer" : "ripper/older_prism"

# Of the lexer that a version of Prism may have, only its class of states is kept.
states = Ripper.send(:remove_const, :Lexer)::State
Ripper.const_set(:Lexer, Class.new).const_set(:State, states)

# Gives the tokens of a source. They are Prism's, and one for each run of spaces between those.
class Ripper::Lexer # rubocop:disable Style/ClassAndModuleChildren
  # A token, or an error with its message.
  class Elem
    attr_accessor :pos, :event, :tok, :state, :message

    def initialize(pos, event, tok, state, message = nil)
      @pos = pos
      @event = event
      @tok = tok
      @state = State.new(state.to_int)
      @message = message
    end

    def to_a = [pos, event, tok, state, *message]
    def [](key) = key.is_a?(Symbol) ? public_send(key) : to_a[key]
    def inspect = "#<#{self.class}: #{event}@#{pos.join(":")}:#{state}: #{tok.inspect}#{": #{message}" if message}>"
    alias to_s inspect

    # The line and column after its text.
    def end_pos
      last_break = tok.b.rindex("\n")
      last_break ? [pos[0] + tok.b.count("\n"), tok.bytesize - last_break - 1] : [pos[0], pos[1] + tok.bytesize]
    end
  end

  attr_reader :filename, :errors

  def initialize(source, filename = "-", lineno = 1)
    parser = Ripper.new(source, filename, lineno)
    @source = parser.source
    @filename = parser.filename
    @first_line = parser.lineno
    @errors = []
  end

  def parse(raise_errors: false)
    result = Prism.lex_compat(@source, filepath: filename, line: @first_line, partial_script: true)
    @errors = result.errors.map do |error|
      place = error.location
      Elem.new([place.start_line, place.start_column], :on_parse_error, place.slice, Ripper::EXPR_END, error.message)
    end
    raise SyntaxError, errors.first.message if raise_errors && error?

    tokens = result.value.map { |token| Elem.new(*token) }.reject { |token| token.tok.empty? }
    rename_stray_braces(tokens)
    with_spaces(tokens)
  end

  def lex(**) = parse(**).map(&:to_a)
  def tokenize(**) = parse(**).map(&:tok)
  def scan = (parse + errors).sort_by.with_index { |token, index| [*token.pos, index] }
  def error? = errors.any?

  private

  # CRuby takes a `}` that closes nothing for the end of an interpolation. Haml finds the end of a tag's attributes so.
  def rename_stray_braces(tokens)
    depth = 0
    tokens.each do |token|
      depth += 1 if token.event in :on_lbrace | :on_tlambeg
      token.event = :on_embexpr_end if token.event == :on_rbrace && (depth -= 1) == -1
    end
  end

  def with_spaces(tokens)
    lines = @source.lines
    start = Elem.new([@first_line, 0], nil, "", Ripper::EXPR_BEG)
    ending = Elem.new([@first_line + lines.size, 0], nil, "", Ripper::EXPR_BEG)
    [start, *tokens, ending].each_cons(2).flat_map { |before, after| [*spaces(lines, before, after), after] }[...-1]
  end

  # One token for each line that has any.
  def spaces(lines, before, after)
    from = before.end_pos
    (from[0]..after.pos[0]).filter_map do |line|
      column = line == from[0] ? from[1] : 0
      text = lines[line - @first_line]&.byteslice(column...(line == after.pos[0] ? after.pos[1] : nil))
      Elem.new([line, column], :on_sp, text, before.state) if text&.b&.match?(/\A(?:\s|\\\r?\n)+\z/)
    end
  end
end

class << Ripper
  remove_method(*(%i[lex tokenize slice] & instance_methods(false)))

  def lex(source, filename = "-", lineno = 1, **) = Ripper::Lexer.new(source, filename, lineno).lex(**)
  def tokenize(source, filename = "-", lineno = 1, **) = Ripper::Lexer.new(source, filename, lineno).tokenize(**)

  # The text of the first tokens that match, or of a group of them. The pattern is a regexp with the names of tokens
  # for its characters, in which `$(` starts a group.
  def slice(source, pattern, group = 0)
    tokens = Ripper::Lexer.new(source).parse
    letter = lambda do |name|
      index = Ripper::SCANNER_EVENTS.index(name.to_sym) or raise ArgumentError, "unknown token: #{name}"
      (0x100 + index).chr(Encoding::UTF_8)
    end
    expression = pattern.gsub(/[a-zA-Z_]\w*|\$?\(|\s+/) do |part|
      { "$(" => "(", "(" => "(?:" }.fetch(part) { part.strip.empty? ? "" : letter[part] }
    end
    letters = tokens.map { |token| letter[token.event.name.delete_prefix("on_")] }.join
    first, limit = letters.match(expression)&.offset(group)
    tokens[first...limit].map(&:tok).join if first
  end
end
