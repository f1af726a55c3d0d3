# frozen_string_literal: true

require_relative "../test_helper"

# SEED and COUNT choose other expressions.
test "machine code finds what the regexp interpreter finds" do
  arguments = ["#{__dir__}/random_regexps.rb", ENV.fetch("SEED", "1"), ENV.fetch("COUNT", "1500")]
  (*interpreted, no_code), (*compiled, code) = %w[--no-jit --jit-stress].map do |mode|
    output, errors, status = run_ruby(mode, *arguments)
    assert status.success?, errors
    output.lines
  end
  assert no_code.to_i == 0 && code.to_i > 0, "only the second run should make code"
  interpreted.zip(compiled).each { |both| assert_equal(*both) if both.none? { _1.include?(":timeout") } }
end

# So many searches make it hot.
def hot(regexp) = regexp.tap { 2000.times { regexp.match?("a") } }

test "a hot expression stays linear" do
  text = "#{"a" * 200_000}!"
  [/\A(?:a|aa)+$/, /(a*)*b/, /a*a*a*a*[^a!]/, /(a+?)+?\d/, /(?=(?:a|a)*b)/].each do |regexp|
    assert_nil hot(Regexp.new(regexp.source, timeout: 20)) =~ text
  end
end

test "a match may need more stack than machine code has" do
  assert_equal [199_999, 200_000], hot(/\A(a|b)*\z/).match("ab" * 100_000).offset(1)
  assert_equal 200_000, Fiber.new { hot(/(?:a|ab)*\z/).match("ab" * 100_000).end(0) }.resume
end

test "a hot expression keeps its timeout, and takes interrupts" do
  text = "#{"a" * 60}!"
  assert_raises(Regexp::TimeoutError) { hot(Regexp.new('\A(a*)*\1$', timeout: 0.05)).match?(text) }
  regexp = hot(/\A(a*)*\1$/)
  thread = Thread.new { regexp.match?(text) }
  thread.report_on_exception = false
  sleep 0.05
  thread.raise(IOError)
  assert_raises(IOError) { thread.join }
end

test "no byte beyond the subject counts, wherever it lies in memory" do
  regexp = hot(/a\w*/)
  text = ("a" * 10_000).freeze
  assert((1..300).all? { |size| regexp.match(text.byteslice(-size, size)).end(0) == size })
  assert((9000..9100).all? { |size| regexp.match(text.byteslice(0, size)).end(0) == size })
end
