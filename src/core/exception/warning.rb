# frozen_string_literal: true

module Warning
  def self.categories = %i[deprecated experimental performance strict_unused_block]

  def warn(message, category: nil)
    unless Primitive.kind_of?(message, String)
      raise TypeError, "wrong argument type #{Primitive.class_of(message)} (expected String)"
    end
    unless message.encoding.ascii_compatible?
      raise Encoding::CompatibilityError, "ASCII incompatible encoding: #{message.encoding}"
    end

    $stderr.write(message) if Primitive.nil?(category) || Primitive.warning_category?(category)
    nil
  end

  extend self
end

module Kernel
  module_function

  def warn(*messages, uplevel: nil, category: nil)
    return if Primitive.nil?($VERBOSE) || (messages = messages.flatten).empty?

    text = Primitive.nil?(uplevel) ? +"" : Primitive.warning_place(Primitive.to_long(uplevel))
    messages.each do |message|
      line = Primitive.to_s(message)
      text << line
      text << "\n" unless line.end_with?("\n")
    end
    unless Primitive.nil?(category)
      category = Primitive.convert(category, Symbol, :to_sym)
      return unless Primitive.warning_category?(category)
    end
    Primitive.same?(self, Warning) ? $stderr.write(text) : Primitive.emit_warning(text, category)
    nil
  end
end

def Primitive.warning_place(level)
  raise ArgumentError, "negative level for uplevel option" if level < 0

  location = Primitive.caller_locations(level + 1, 1)&.first
  location ? "#{location.path}:#{location.lineno}: warning: " : +"warning: "
end

def Primitive.emit_warning(text, category)
  takes_one = Primitive.responds_to?(Warning, :warn, true) && Warning.method(:warn).arity == 1
  takes_one ? Warning.warn(text) : Warning.warn(text, category: category)
end

# What $DEBUG prints at each raise. Making the message may raise too.
def Primitive.trace_exception(exception)
  return if Primitive.kind_of?(exception, SystemExit)

  Primitive.guard_recursion(:trace_exception, nil) do |recursive|
    next if recursive

    location = Primitive.caller_locations(0, 1)&.first
    place = location ? " at #{location.path}:#{location.lineno}" : ""
    $stderr.write("Exception '#{Primitive.class_of(exception)}'#{place} - #{Primitive.to_s(exception).chomp}\n")
  end
end
