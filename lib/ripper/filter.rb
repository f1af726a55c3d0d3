# frozen_string_literal: true

require "ripper/lexer"

Ripper.send(:remove_const, :Filter) if Ripper.const_defined?(:Filter, false)

# Folds over the tokens of a source. A subclass defines on_ident and the like, or on_default for all the others.
class Ripper::Filter # rubocop:disable Style/ClassAndModuleChildren
  def initialize(source, filename = "-", lineno = 1)
    @ripper_lexer = Ripper::Lexer.new(source, filename, lineno)
    @ripper_token = nil
  end

  def filename = @ripper_lexer.filename
  def lineno = @ripper_token&.pos&.first
  def column = @ripper_token&.pos&.last
  def state = @ripper_token&.state

  def parse(initial = nil)
    @ripper_lexer.parse.reduce(initial) do |data, token|
      @ripper_token = token
      respond_to?(token.event, true) ? __send__(token.event, token.tok, data) : on_default(token.event, token.tok, data)
    end
  end

  private

  def on_default(_event, _token, data) = data
end
