# frozen_string_literal: true

require "ripper/core"

# Searches a source for a run of tokens.
class Ripper
  # The text of the first tokens that match, or of a group of them.
  def self.slice(source, pattern, group = 0) = token_match(source, pattern)&.string(group)
  def self.token_match(source, pattern) = TokenPattern.compile(pattern).match(source)

  # A regexp with the names of tokens for its characters, in which `$(` starts a group.
  class TokenPattern
    class Error < StandardError; end
    class CompileError < Error; end
    class MatchError < Error; end

    # The tokens, and where the pattern matched among them.
    class MatchData
      def initialize(tokens, match)
        @tokens = tokens
        @match = match
      end

      def string(group = 0) = @tokens[Range.new(*@match.offset(group), true)].map { it[2] }.join
    end

    def self.compile(pattern) = new(pattern)

    def initialize(pattern)
      stray = pattern[/[^\w\s$()\[\]{}?*+.]/]
      raise CompileError, "invalid char in pattern: #{stray.inspect}" if stray

      @regexp = Regexp.new(pattern.gsub(/[a-zA-Z_]\w*|\$?\(|\s+/) do |part|
        { "$(" => "(", "(" => "(?:" }.fetch(part) { part.strip.empty? ? "" : letter_for(part) }
      end)
    rescue RegexpError => e
      raise CompileError, e.message
    end

    def match(source) = match_list(Ripper.lex(source))

    def match_list(tokens)
      found = @regexp.match(tokens.map { |_, event| letter_for(event.name.delete_prefix("on_")) }.join)
      MatchData.new(tokens, found) if found
    end

    private

    def letter_for(name)
      index = SCANNER_EVENTS.index(name.to_sym) or raise CompileError, "unknown token: #{name}"
      (0x100 + index).chr(Encoding::UTF_8)
    end
  end
end
