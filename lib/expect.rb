# frozen_string_literal: true

# Whether IO#expect copies what it reads to standard output.
$expect_verbose = false # rubocop:disable Style/GlobalVars

# Waiting for a prompt.
class IO
  # Reads until what has arrived matches the pattern, a Regexp or a String. The result is that text and the pattern's
  # groups, or nil at the end or after `timeout` seconds of silence, in which case the next call sees the text again.
  def expect(pattern, timeout = 9_999_999)
    pattern = Regexp.new(Regexp.escape(pattern)) if pattern.is_a?(String)
    raise TypeError, "unsupported pattern class: #{pattern.class}" unless pattern.is_a?(Regexp)

    text = +""
    while (character = next_expected_character(timeout))
      text << character
      STDOUT.tap { |out| out.print(character) }.flush if $expect_verbose # rubocop:disable Style/GlobalVars, Style/GlobalStdStream
      break if (match = pattern.match(text))
    end
    @unexpected_characters = text.chars unless match
    result = match && [text, *match.captures]
    return result unless block_given?

    yield result
  end

  private

  def next_expected_character(timeout)
    @unexpected_characters&.shift || (getc if wait_readable(timeout))
  end
end
