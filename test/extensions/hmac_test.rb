# frozen_string_literal: true

require_relative "../test_helper"
require "openssl"

def outcome
  result = yield
  [result, result.encoding, result.frozen?]
rescue StandardError => e
  [e.class, e.message.sub(/: .*/m, "")]
end

test "an HMAC in one call is that of an HMAC object" do
  convertible = Struct.new(:to_str)
  digests = ["SHA1", "sha256", "SHA512", "SHA3-256", "MD5", "SHAKE128", "2.16.840.1.101.3.4.2.1", "none", "SHA1\0",
             :SHA1, OpenSSL::Digest.new("SHA384"), convertible.new("SHA1"), nil]
  texts = ["", "é", "k\0" * 200, convertible.new("text"), 1]
  digests.product(texts, texts, %i[digest hexdigest]) do |digest, key, data, form|
    expected = outcome { OpenSSL::HMAC.new(key, digest).update(data).send(form) }
    assert_equal expected, outcome { OpenSSL::HMAC.send(form, digest, key, data) }, [digest, key, data].inspect
  end
  assert_equal [], OpenSSL.errors
end

test "a subclass of HMAC still makes an instance" do
  salted = Class.new(OpenSSL::HMAC) { def initialize(key, digest) = super("salt#{key}", digest) }
  assert_equal OpenSSL::HMAC.hexdigest("SHA1", "saltkey", "data"), salted.hexdigest("SHA1", "key", "data")
  assert_equal OpenSSL::HMAC.digest("SHA1", "saltkey", "data"), salted.digest("SHA1", "key", "data")
end
