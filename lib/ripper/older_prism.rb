# frozen_string_literal: true

# Before 1.8, Prism borrowed the lexer's states from CRuby's Ripper. A bundle with such a version gets them here.
Ripper.class_eval do
  names = %w[BEG END ENDARG ENDFN ARG CMDARG MID FNAME DOT CLASS LABEL LABELED FITEM]
  names.each_with_index { |name, bit| const_set("EXPR_#{name}", 1 << bit) }
  { NONE: [], VALUE: %w[BEG], BEG_ANY: %w[BEG MID CLASS], ARG_ANY: %w[ARG CMDARG], END_ANY: %w[END ENDARG ENDFN] }
    .each { |name, parts| const_set("EXPR_#{name}", parts.sum { 1 << names.index(it) }) }
  define_singleton_method(:lex_state_name) { |state| names.select.with_index { |_, bit| state[bit] == 1 }.join("|") }

  const_set(:Lexer, Class.new).const_set(:State, Struct.new(:to_int) do
    def to_i = to_int
    def to_s = Ripper.lex_state_name(to_int)
    alias_method :inspect, :to_s
    def ==(other) = other.respond_to?(:to_int) && to_int == other.to_int
    %i[& |].each { |name| define_method(name) { |other| self.class.new(to_int.send(name, other.to_int)) } }
    %i[allbits? anybits? nobits?].each { |name| define_method(name) { |mask| to_int.send(name, mask) } }
  end)

  # Each time that Prism lexes, it first asks Ripper for the column of this comment.
  singleton_class.prepend(Module.new do
    def lex(source, *, **) = source == "\uFEFF# test" ? [[[1, 0], :on_comment, source, Ripper::EXPR_BEG]] : super
  end)
end
