# frozen_string_literal: true

require "cgi/escape.so"

# Only the escaping methods. The cgi gem has the rest.
class CGI
  # Escaping for HTML and URLs. EscapeExt, which comes first, has the methods for URLs, and leaves HTML to those here
  # if its encoding is not compatible with ASCII.
  module Escape
    # rubocop:disable Naming/MethodName
    @@accept_charset = Encoding::UTF_8 # rubocop:disable Style/ClassVars

    def escapeHTML(text) = CGI.escapeHTML(text.encode(Encoding::UTF_8)).encode(text.encoding)
    def unescapeHTML(text) = CGI.unescapeHTML(text.encode(Encoding::UTF_8)).encode(text.encoding)

    # Escapes only the tags of the named elements.
    def escapeElement(text, *names)
      return text if (names = names.flatten).empty?

      text.gsub(%r{</?(?:#{names.join("|")})\b[^<>]*+>?}i) { |tag| CGI.escapeHTML(tag) }
    end

    def unescapeElement(text, *names)
      return text if (names = names.flatten).empty?

      text.gsub(%r{&lt;/?(?:#{names.join("|")})\b(?:(?!&[gl]t;).)*+(?:&gt;)?}im) { |tag| CGI.unescapeHTML(tag) }
    end
    # rubocop:enable Naming/MethodName

    alias escape_element escapeElement
    alias unescape_element unescapeElement
  end

  include Escape
  extend Escape
end
