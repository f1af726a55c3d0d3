# frozen_string_literal: true

# String#<=> with something that is no String: the opposite of what that says.
def Primitive.string_compare_inversely(string, other)
  Primitive.guard_recursion(:<=>, string, other) do |recursive|
    next if recursive

    order = Primitive.call_if_possible(other, :<=>, string)
    next if Primitive.undefined?(order) || Primitive.nil?(order)
    next -1 if order > 0

    order < 0 ? 1 : 0
  end
end
