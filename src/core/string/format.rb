# frozen_string_literal: true

def Primitive.raise_format_key(hash, key, reference)
  Kernel.raise KeyError.new("key#{reference} not found", receiver: hash, key: key)
end
