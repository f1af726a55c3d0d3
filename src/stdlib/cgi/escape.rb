# frozen_string_literal: true

# The quick half of CGI's escaping, which the cgi gem builds on too. The other half is lib/cgi/escape.rb.
class CGI
  module Escape; end

  module EscapeExt
    # rubocop:disable Naming/MethodName
    def escapeHTML(text) = Primitive.bytewise?(text = Primitive.to_str(text)) ? Primitive.escape_html(text) : super
    def unescapeHTML(text) = Primitive.bytewise?(text = Primitive.to_str(text)) ? Primitive.unescape_html(text) : super
    def escape(text) = Primitive.escape_url(Primitive.to_str(text), true)
    def escapeURIComponent(text) = Primitive.escape_url(Primitive.to_str(text), false)
    def unescape(text, encoding = nil) = Primitive.decode_url(self, text, encoding, true)
    def unescapeURIComponent(text, encoding = nil) = Primitive.decode_url(self, text, encoding, false)
    # rubocop:enable Naming/MethodName

    alias h escapeHTML
    alias escape_html escapeHTML
    alias unescape_html unescapeHTML
    alias escape_uri_component escapeURIComponent
    alias unescape_uri_component unescapeURIComponent
  end

  Escape.prepend(EscapeExt)
  extend EscapeExt
end

def Primitive.bytewise?(text) = text.encoding.ascii_compatible?

# The result keeps the encoding of the text if it would be invalid in the one that is asked for.
def Primitive.decode_url(receiver, text, encoding, plus_is_space)
  text = Primitive.to_str(text)
  owner = Primitive.kind_of?(receiver, Module) ? receiver : Primitive.class_of(receiver)
  owner = CGI::Escape unless owner.class_variable_defined?(:@@accept_charset)
  encoding ||= owner.class_variable_defined?(:@@accept_charset) ? owner.class_variable_get(:@@accept_charset) : "UTF-8"
  result = Primitive.unescape_url(text, plus_is_space).force_encoding(encoding)
  result.valid_encoding? ? result : result.force_encoding(text.encoding)
end
