# frozen_string_literal: true

# Under --debug-frozen-string-literal, a literal remembers its place, for the error or warning that a change brings.
def Primitive.located_literal(string, place, is_frozen)
  Primitive.set_ivar(string, :created_at, place)
  return string unless is_frozen

  # A frozen literal is the same object each time.
  literals = Primitive.get_ivar(String, :located_literals) || Primitive.set_ivar(String, :located_literals, {})
  literals[[place, string, string.encoding]] ||= Primitive.freeze(string) && string
end
