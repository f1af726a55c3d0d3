# frozen_string_literal: true

require "prism"
require "ripper"
require_relative "../test_helper"

test "Prism gives trees, tokens, comments and errors" do
  assert_equal :+, Prism.parse("1 + 2").value.statements.body[0].name
  assert_equal %i[INTEGER EOF], Prism.lex("1").value.map { |token, _| token.type }
  assert_equal ["# é"], Prism.parse_comments("1 # é").map(&:slice)
  assert_equal [4], Prism.parse("1 +", line: 4).errors.map { |error| error.location.start_line }.uniq
end

test "Prism takes options, and refuses bad ones" do
  assert Prism::LocalVariableReadNode === Prism.parse("a", scopes: [[:a]]).value.statements.body[0]
  assert Prism.parse_success?("yield", partial_script: true)
  assert_raises(ArgumentError, "unknown keyword: colour") { Prism.parse("", colour: 1) }
  assert_raises(ArgumentError, "invalid version: 2") { Prism.parse("", version: "2") }
  assert_raises(TypeError) { Prism.parse("", scopes: [[1]]) }
end

test "Ripper gives trees, and tokens that add up to the source" do
  assert_equal [:program, [[:binary, [:@int, "1", [1, 0]], :+, [:@int, "2", [1, 4]]]]], Ripper.sexp("1 + 2")
  assert_nil Ripper.sexp("1 +")
  source = "def é(a)\n  a + \\\n    1 # c\nend  "
  assert_equal source, Ripper.tokenize(source).join
  assert_equal [[1, 1], :on_sp, " "], Ripper.lex("1 + 2")[1].first(3)
end

test "Ripper's lexer gives elements, and tells of errors" do
  tokens = Ripper::Lexer.new("a = 1", "-", 3).scan
  assert_equal [[3, 2], :on_op, "=", "BEG"], [tokens[2].pos, tokens[2].event, tokens[2].tok, tokens[2].state.to_s]
  assert_equal 1, Ripper::Lexer.new("1 + )").tap(&:lex).errors.first.pos[0]
  assert_raises(SyntaxError) { Ripper.lex("1 + )", raise_errors: true) }
  assert_equal %w[m (a], [Ripper.slice("def m(a) end", "ident"), Ripper.slice("def m(a) end", "ident $(lparen .)", 1)]
end

test "to Ripper, a brace that closes nothing ends an interpolation" do
  braces = Ripper.lex("a(b: {}, c: -> {}, d: \"\#{1}\"} text }").filter_map { |_, event, text| event if text == "}" }
  assert_equal %i[on_rbrace on_rbrace on_embexpr_end on_embexpr_end on_rbrace], braces
end

test "a Ripper::Filter folds over the tokens" do
  filter = Class.new(Ripper::Filter) do
    def on_int(token, seen) = seen << [token, lineno, column]
    def on_default(event, _token, seen) = seen << event
  end
  assert_equal [:on_lbracket, :on_ignored_nl, :on_sp, ["1", 2, 1], :on_rbracket], filter.new("[\n 1]").parse([])
end
