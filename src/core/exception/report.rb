# frozen_string_literal: true

# An exception as it is printed when nothing rescues it.

class Exception
  def self.to_tty? = Primitive.same?($stderr, STDERR) && STDERR.tty?

  def detailed_message(error_highlight: true, **options)
    if Primitive.load_did_you_mean_for?(self)
      corrected = DidYouMean::Correctable.instance_method(:detailed_message)
      return corrected.bind_call(self, error_highlight:, **options)
    end

    if Primitive.load_syntax_suggest_for?(self)
      return SyntaxError.instance_method(:detailed_message).bind_call(self, error_highlight:, **options)
    end

    highlight = options[:highlight]
    text = Primitive.call_if_possible(self, :message)
    text = Primitive.undefined?(text) ? nil : Primitive.try_convert(text, String, :to_str)
    text = Primitive.decorate_message(Primitive.class_of(self), text || "", Primitive.check_highlight(highlight))
    error_highlight ? Primitive.add_failing_code(self, text, highlight) : text
  end

  def full_message(highlight: nil, order: nil, **options)
    highlight = Primitive.nil?(highlight) ? Exception.to_tty? : Primitive.check_highlight(highlight)
    unless Primitive.nil?(order) || order == :top || order == :bottom
      raise ArgumentError, "expected :top or :bottom as order: #{order.inspect}"
    end

    Primitive.checked_backtrace(self) unless Primitive.core_method?(self, :backtrace)
    Primitive.full_message(self, highlight, order == :bottom, options)
  end
end

class Thread
  class Backtrace
    def self.limit = Primitive.get_ivar(Backtrace, :limit) || -1
  end

  def self.each_caller_location(start = 1, length = nil, **unknown, &)
    raise ArgumentError, "unknown keyword: #{unknown.keys[0].inspect}" unless unknown.empty?
    raise LocalJumpError, "no block given" unless defined?(yield)

    if length || !Primitive.kind_of?(start, Integer) || start < 0
      locations = Primitive.caller_locations(1, nil)
      (Primitive.kind_of?(start, Range) ? locations[start] : locations[start, length || locations.size])&.each(&)
      return
    end

    # Most callers stop at one of the first few.
    count = 8
    while Primitive.caller_locations(start + 1, count)&.each(&)&.size == count
      start += count
      count *= 8
    end
  end
end

def Primitive.offer_did_you_mean = Object.autoload(:DidYouMean, "did_you_mean")

# It loads when the first error that it could correct is described. Returns whether that has just happened.
def Primitive.load_did_you_mean_for?(error)
  correctable = [NameError, KeyError, LoadError, NoMatchingPatternKeyError]
  return false unless correctable.any? { |klass| Primitive.kind_of?(error, klass) } && Object.autoload?(:DidYouMean)

  Primitive.kind_of?(error, DidYouMean::Correctable)
rescue StandardError, ScriptError
  false # The message must come out in any case.
end

def Primitive.offer_syntax_suggest = Object.autoload(:SyntaxSuggest, "syntax_suggest/core_ext")

def Primitive.load_syntax_suggest_for?(error)
  Primitive.kind_of?(error, SyntaxError) && error.path && Object.autoload?(:SyntaxSuggest) && SyntaxSuggest
rescue StandardError, ScriptError
  false
end

def Primitive.offer_error_highlight = Object.autoload(:ErrorHighlight, "error_highlight")

def Primitive.add_failing_code(error, text, highlight)
  return text unless [NameError, TypeError, ArgumentError].any? { |klass| Primitive.kind_of?(error, klass) }
  return text unless error.backtrace_locations && Object.const_defined?(:ErrorHighlight) && ErrorHighlight

  code = Primitive.error_highlight_text(error)
  text + (highlight ? code.gsub(/.+/) { |line| "\e[1m#{line}\e[m" } : code)
rescue StandardError, ScriptError
  text
end

def Primitive.checked_backtrace(error)
  lines = error.backtrace
  return [lines] if Primitive.kind_of?(lines, String)
  return lines if Primitive.nil?(lines) || (Primitive.kind_of?(lines, Array) && lines.all?(String))

  Primitive.raise(TypeError, "backtrace must be an Array of String or an Array of Thread::Backtrace::Location")
end

def Primitive.check_highlight(value)
  return value if !value || Primitive.same?(value, true)

  raise ArgumentError, "expected true or false as highlight: #{value.inspect}"
end

def Primitive.decorate_message(klass, text, highlight)
  if text.empty?
    name = Primitive.same?(klass, RuntimeError) ? +"unhandled exception" : Primitive.module_name(klass)
    return highlight ? "\e[1;4m#{name}\e[m" : name
  end

  name = Primitive.module_name(klass)
  name = nil if name.start_with?("#")
  first, newline, rest = text.b.partition("\n").map { |part| part.force_encoding(text.encoding) }
  newline = "" if rest.empty? && name
  return "#{first}#{" (#{name})" if name}#{newline}#{rest}" unless highlight

  rest = rest.split("\n", -1).map { |line| line.empty? ? line : "\e[1m#{line}\e[m" }.join("\n")
  "\e[1m#{first}#{" (\e[1;4m#{name}\e[m\e[1m)" if name}\e[m#{newline}#{rest}"
end

# What a program's own method gives, or nil if it fails: the report must come out in any case.
def Primitive.ask_exception(exception, name, type, **)
  Primitive.try_convert(exception.__send__(name, **), type, Primitive.same?(type, String) ? :to_str : :to_ary)
rescue Exception
  nil
end

def Primitive.error_heading(exception, place, highlight, options)
  klass = Primitive.class_of(exception)
  text = Primitive.ask_exception(exception, :detailed_message, String, **options, highlight: highlight)
  text = highlight ? "\e[1;4m#{klass}\e[m" : Primitive.module_name(klass) if !text || text.empty?
  unless place
    here = Primitive.caller_locations(0, 1)&.first
    place = here ? "#{here.path}:#{here.lineno}:in '#{here.base_label}'" : $0
  end
  ("#{place}: ".b << text.b).force_encoding(text.ascii_only? ? Encoding::UTF_8 : text.encoding)
end

def Primitive.backtrace_lines(exception, backtrace, reverse)
  callers = backtrace.drop(1)
  width = backtrace.size.to_s.size
  lines = callers.each_with_index.map do |line, index|
    reverse ? "\t#{(index + 1).to_s.rjust(width)}: from #{line}\n".b : "\tfrom #{line}\n".b
  end
  lines.reverse! if reverse
  limit = Thread::Backtrace.limit
  if limit >= 0 && backtrace.size > limit + 2
    lines[limit..] = "\t ... #{callers.size - limit} levels...\n"
  elsif Primitive.kind_of?(exception, SystemStackError) && backtrace.size > 18
    lines[8...-4] = "\t ... #{backtrace.size - 13} levels...\n"
  end
  lines.join
end

# The causes are followed as far as the one that is reported separately.
def Primitive.full_message(exception, highlight, reverse, options, separate = nil)
  chain = [exception]
  while (cause = Primitive.get_ivar(chain.last, :cause)) && chain.none? { |seen| Primitive.same?(seen, cause) }
    break if Primitive.same?(cause, separate)

    chain << cause
  end
  encoding = nil
  reports = chain.map do |error|
    backtrace = Primitive.ask_exception(error, :backtrace, Array) || []
    heading = Primitive.error_heading(error, backtrace[0], highlight, options)
    encoding ||= heading.encoding if !heading.ascii_only? && heading.encoding != Encoding::BINARY
    heading = heading.b << "\n"
    lines = Primitive.backtrace_lines(error, backtrace, reverse)
    reverse ? lines + heading : heading + lines
  end
  reports.reverse!.unshift("#{highlight ? "\e[1mTraceback\e[m" : "Traceback"} (most recent call last):\n") if reverse
  reports.join.force_encoding(encoding&.ascii_compatible? ? encoding : Encoding::UTF_8)
end
