# frozen_string_literal: true

# OpenSSL::HMAC.digest and .hexdigest make an HMAC object, for which OpenSSL 3 builds a key and looks up several
# algorithms. That takes far longer than signing a cookie does, so these ask OpenSSL for the code directly.
if defined?(OpenSSL::HMAC.hexdigest) && Primitive.try_binding_hmac
  class << OpenSSL::HMAC
    slow_digest, slow_hexdigest = %i[digest hexdigest].map { instance_method(_1) }
    remove_method :digest, :hexdigest

    define_method(:digest) do |digest, key, data|
      code = Primitive.try_hmac(digest, key, data) if Primitive.same?(self, OpenSSL::HMAC)
      code || slow_digest.bind_call(self, digest, key, data)
    end

    define_method(:hexdigest) do |digest, key, data|
      code = Primitive.try_hmac(digest, key, data) if Primitive.same?(self, OpenSSL::HMAC)
      code ? code.unpack1("H*").force_encoding(Encoding::BINARY) : slow_hexdigest.bind_call(self, digest, key, data)
    end
  end
end
