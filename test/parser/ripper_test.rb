# frozen_string_literal: true

require "ripper"
require_relative "../test_helper"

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

# Notes the names of events. Each result is the event's name, or the text of a token.
class EventLog < Ripper
  def self.of(source) = new(source).tap(&:parse).log
  def log = @log ||= []

  (EVENTS.map { "on_#{it}" } + %w[compile_error warn warning]).each do |method|
    name = method.delete_prefix("on_").to_sym
    define_method(method) do |*arguments|
      log << [name, arguments, lineno, column, Ripper.lex_state_name(state)]
      SCANNER_EVENTS.include?(name) ? arguments.first : name
    end
  end
end

def event_names(source) = EventLog.of(source).map(&:first) - %i[sp stmts_new stmts_add program]

test "a rule is told of after the token that shows it to be complete" do
  assert_equal %i[ident op vcall int nl binary], event_names("a + 1\n")
  assert_equal %i[lbracket int rbracket args_new args_add array nl], event_names("[1]\n")
  assert_equal %i[ident kw kw void_stmt bodystmt do_block fcall args_new method_add_arg method_add_block],
               event_names("a do end")
  assert_equal %i[ident lbracket vcall rbracket op int aref_field opassign], event_names("a[] += 1")
end

test "comments before the next line come before the newline" do
  assert_equal %i[ident comment nl vcall int], event_names("a\n# c\n1")
  assert_equal %i[ident comment ignored_nl period vcall ident call], event_names("a\n# c\n.b")
end

test "a heredoc's lines come straight after its opening" do
  log = EventLog.of("f(<<~A, 1)\n  x\n   y\nA\n")
  lines = log.filter_map { |name, (text), line| [text, line] if %i[tstring_content heredoc_end comma].include?(name) }
  assert_equal [["  x\n", 2], ["   y\n", 3], ["A\n", 4], [",", 1]], lines
  assert_equal [:string_add, 2], log.assoc(:heredoc_dedent)[1]
  assert_equal ["<<~A", "\n", "  ", "x\n", "A\n"], Ripper.tokenize("<<~A\n  x\nA\n")
end

test "each event has the lexer's place and state" do
  assert_equal [:sp, [" "], 1, 3, "FNAME"], EventLog.of("def a(b) end")[1]
  assert_equal [:paren, [:params], 1, 8, "ENDFN"], EventLog.of("def a(b) end").assoc(:paren)
  assert_nil Ripper.new("1").lineno
end

test "magic comments, warnings and errors are events" do
  assert_equal [%w[a_b c]], EventLog.of("# a-b: c\n").filter_map { |name, parts| parts if name == :magic_comment }
  assert_equal ["-"], EventLog.of("a -1").assoc(:arg_ambiguous)[1]
  assert_equal [:a, 1], EventLog.of("{a: 1, a: 2}").assoc(:warn)[1].drop(1)
  assert_equal ["Can't assign to nil", :var_field], EventLog.of("nil = 1").assoc(:assign_error)[1]
  assert_equal ["unterminated string meets end of file"], EventLog.of('"a').assoc(:compile_error)[1]
  assert_equal ["syntax error, unexpected ')'"], EventLog.of("1 + )").assoc(:parse_error)[1]
end

test "every beginning of a source has tokens" do
  source = "def a(b, *c) = case b; in {d: [1, *]} then <<~E + \"\#{-> { c[0] ||= %W[\#@f] }}\"\n  g\nE\nend"
  (1..source.size).each { assert_equal "d", Ripper.tokenize(source[0, it]).first[0] }
end

test "a bad escape is a token of its own" do
  assert_equal ['"', "a", "\\x", "z", '"'], Ripper.tokenize('"a\\xz"')
end

test "a long chain of calls takes no long time" do
  refute Ripper.new("a#{".b" * 20_000}").tap(&:parse).error?
end
