# frozen_string_literal: true

# The error of a failed match. For a lone pattern, the compiler passes on why it failed.
def Primitive.syntax_raise_mismatch(subject, reason = nil, part = nil, actual = nil, expected = nil)
  message = Primitive.inspect(subject)
  message = "#{message}: #{Primitive.describe_mismatch(reason, part, actual, expected)}" if reason
  Kernel.raise NoMatchingPatternKeyError.new(message, key: part, matchee: actual) if Primitive.same?(reason, :key)

  Primitive.raise(NoMatchingPatternError, message)
end

def Primitive.describe_mismatch(reason, part, actual, expected)
  return "guard clause does not return true" if Primitive.same?(reason, :guard)

  shown = Primitive.inspect(part)
  case reason
  when :value then "#{shown} === #{Primitive.inspect(actual)} does not return true"
  when :length then "#{shown} length mismatch (given #{actual}, expected #{expected})"
  when :minimum_length then "#{shown} length mismatch (given #{actual}, expected #{expected}+)"
  when :find then "#{shown} does not match to find pattern"
  when :key then "key not found: #{shown}"
  when :empty then "#{shown} is not empty"
  when :rest then "rest of #{shown} is not empty"
  else "#{shown} does not respond to ##{reason}"
  end
end
