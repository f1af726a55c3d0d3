# frozen_string_literal: true

require_relative "../test_helper"
require "rbconfig"

test "the version is 17.0" do
  assert_equal %w[17.0.0 17.0], RbConfig::CONFIG.values_at("UNICODE_VERSION", "UNICODE_EMOJI_VERSION")
end

test "its new characters have properties, cases and normal forms" do
  assert_match(Regexp.new('\p{Beria_Erfe}'), "\u{16EA0}")
  assert_match(Regexp.new('[\p{Age=17.0}&&\P{Age=16.0}]'), "\u20C1")
  assert_equal "\u{16EBB}", "\u{16EA0}".downcase
  assert_equal "S", "\uA7F1".unicode_normalize(:nfkc)
end

test "conjuncts are one grapheme cluster" do
  assert_match(Regexp.new('\p{InCB=Linker}'), "\u17D2")
  assert_equal [1, 2], ["\u1780\u17D2\u1780", "\u0915\u094D\u200C\u0915"].map { _1.grapheme_clusters.size }
end

test "outside Unicode each character is a cluster" do
  assert_equal ["\r", "\n"], "\r\n".b.grapheme_clusters
end

test "normalization can be required" do
  require "unicode_normalize/normalize"
  assert_equal "é", UnicodeNormalize.normalize("e\u0301")
end
