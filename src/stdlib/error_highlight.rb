# frozen_string_literal: true

# Carets under the code that failed. Nothing is kept for this while a program runs: the file is compiled again.
module ErrorHighlight
  VERSION = "0.7.2"

  class << self
    def formatter = @formatter || DefaultFormatter

    def formatter=(formatter)
      @formatter = formatter
    end

    # `source` is for code that came from an eval, and so has no file.
    def spot(error, backtrace_location: error.backtrace_locations&.first, point_type: nil, source: nil, **)
      return unless Primitive.kind_of?(backtrace_location, Thread::Backtrace::Location)

      point_type ||= Primitive.kind_of?(error, TypeError) || Primitive.kind_of?(error, ArgumentError) ? :args : :name
      Primitive.highlighted_spot(backtrace_location, point_type == :args, source&.b)
    end
  end

  module DefaultFormatter
    class << self
      def max_snippet_width = Primitive.has_ivar?(self, :width) ? @width : :auto

      def max_snippet_width=(width)
        if width && width != :auto && (width = width.to_i) < 20
          Primitive.warn(:always, "'max_snippet_width' adjusted to minimum value of 20.")
          width = 20
        end
        @width = width
      end

      def terminal_width
        return unless $stderr.respond_to?(:tty?) && $stderr.tty?

        require "io/console"
        $stderr.winsize[1].nonzero?
      rescue LoadError, NoMethodError, SystemCallError
        nil
      end

      def message_for(spot)
        return "" unless spot[:first_lineno] == spot[:last_lineno]

        width = max_snippet_width == :auto ? terminal_width : max_snippet_width
        line, first, last = Primitive.shortened_snippet(*spot.values_at(:snippet, :first_column, :last_column), width)
        "\n\n#{line}#{line[0, first].tr("^\t", " ")}#{"^" * (last - first)}"
      end
    end
  end
end

def Primitive.highlighted_spot(location, wants_arguments, source)
  source ||= File.binread(location.absolute_path) if location.absolute_path && File.file?(location.absolute_path)
  spot = source && Primitive.source_spot(location, source, wants_arguments)
  first_line, first_byte, last_line, last_byte, encoding = spot
  return unless first_line

  lines = source.force_encoding(encoding).lines
  lines[-1] += "\n" unless lines[-1].end_with?("\n")
  { first_lineno: first_line, first_column: lines[first_line - 1].byteslice(0, first_byte).size,
    last_lineno: last_line, last_column: lines[last_line - 1].byteslice(0, last_byte).size,
    snippet: lines[(first_line - 1)...last_line].join, script_lines: lines }
rescue SystemCallError
  nil
end

# Cuts the line down to the width, around the marked columns. Returns it and where they are then.
def Primitive.shortened_snippet(line, first, last, width)
  size = line.chomp.size
  return [line, first, last] unless width && size > width

  start = (first - (width / 2)).clamp(0, size + 1 - width).clamp(0, [first - 3, 0].max)
  shown = line.chomp[start, width]
  shown[0, 3] = "..." if start > 0
  shown[-3, 3] = "..." if start + width < size
  ["#{shown}\n", first - start, [last - start, shown.size].min]
end

# What is added to the error's detailed message.
def Primitive.error_highlight_text(error)
  mismatch = /\A(?:wrong number of arguments|missing keywords?|unknown keywords?|no keywords accepted)\b/
  unless Primitive.kind_of?(error, ArgumentError) && mismatch.match?(error.message)
    spot = ErrorHighlight.spot(error)
    return spot ? ErrorHighlight.formatter.message_for(spot) : ""
  end

  callee, call = error.backtrace_locations
  return "" unless call

  sides = { "caller" => call, "callee" => callee }.map do |side, location|
    [side, location, ErrorHighlight.spot(error, backtrace_location: location, point_type: :name)]
  end
  sides.pop if sides[0][2] && sides[0][2] == sides[1][2] # A core method appears at its caller's place.
  "\n#{sides.map { |side| Primitive.side_of_call(*side) }.join}"
end

def Primitive.side_of_call(side, location, spot)
  line, carets = ErrorHighlight.formatter.message_for(spot).lines.drop(2) if spot
  "\n    #{side}: #{location.path}:#{location.lineno}#{"\n    | #{line}      #{carets}" if line}"
end
