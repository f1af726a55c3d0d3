# frozen_string_literal: true

require_relative "../test_helper"
require "cgi/escape"

test "URLs" do
  assert_equal "a+%C3%A9~%2B", CGI.escape("a é~+")
  assert_equal "a%20b", CGI.escapeURIComponent("a b")
  assert_equal "a é%4%zz", CGI.unescape("a+%c3%A9%4%zz")
  assert_equal "a+b", CGI.unescapeURIComponent("a+b")
  assert_equal Encoding::BINARY, CGI.unescape("%ff".b).encoding
end

test "HTML" do
  assert_equal "&lt;é&amp;&quot;&#39;&gt;", CGI.escapeHTML("<é&\"'>")
  assert_equal "<'Aé&#xffffff;&x;&#", CGI.unescapeHTML("&lt;&apos;&#65;&#xe9;&#xffffff;&x;&#")
  assert_equal "&lt;".encode("UTF-16LE"), CGI.escapeHTML("<".encode("UTF-16LE"))
  assert_equal "<br>&lt;a&gt;", CGI.escapeElement("<br><a>", "A")
  assert_equal "&lt;br&gt;<a>", CGI.unescapeElement("&lt;br&gt;&lt;a&gt;", ["A"])
end

test "escapeHTML finds a character at any place in text of any length" do
  entities = { "&" => "&amp;", "<" => "&lt;", ">" => "&gt;", '"' => "&quot;", "'" => "&#39;" }
  entities.to_a.product([0, 1, 14, 15, 16, 17, 31, 32, 40], [0, 1, 15, 16, 20]) do |(character, entity), before, after|
    assert_equal ("a" * before) + entity + ("b" * after), CGI.escapeHTML(("a" * before) + character + ("b" * after))
  end
end
