# frozen_string_literal: true

# What extconf.rb files expect of Strings.
class String
  def quote = match?(/\s/) ? "\"#{self}\"" : dup
  def unspace = gsub(/\s/) { "\\#{it}" }
  # As part of the name of a macro.
  def tr_cpp = strip.upcase.tr_s("^A-Z0-9_*", "_").tr_s("*", "P")
  def funcall_style = end_with?(")") ? dup : "#{self}()"
  def sans_arguments = self[/\A[^()]+/]
end

# And of Arrays.
class Array
  def quote = map(&:quote)
end
