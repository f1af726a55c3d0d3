# frozen_string_literal: true

# The parts of the C extension API that are plainer in Ruby. This runs when the first extension is loaded.

# For rb_cArray and its kin. nil if a program has removed it.
def Primitive.extension_class(path) = Object.const_defined?(path) ? Object.const_get(path) : nil

def Primitive.extension_path_to_class(path)
  Primitive.raise(ArgumentError, "can't retrieve anonymous class #{path}") if path.empty? || path.start_with?("#")
  names = path.split("::", -1)
  names.each_with_index.reduce(Object) do |outer, (name, index)|
    unless name.match?(/\A[[:upper:]][[:word:]]*\z/) && outer.const_defined?(name, index == 0)
      Primitive.raise(ArgumentError, "undefined class/module #{names[0..index].join("::")}#{"::" if names[index + 1]}")
    end
    found = outer.const_get(name, index == 0)
    Primitive.kind_of?(found, Module) ? found : Primitive.raise(TypeError, "#{path} does not refer to class/module")
  end
end

def Primitive.extension_path(feature)
  name = Primitive.feature_names(feature).last
  $LOADED_FEATURES.find { |path| path == name || path.end_with?("/#{name}") } if name
end

def Primitive.extension_storage = Primitive.table_of(defined?(Ractor) ? Ractor.current : Kernel, :extension_storage)

def Primitive.extension_coerce_comparison(left, name, right)
  pair = Primitive.call_if_possible(right, :coerce, left)
  return if Primitive.undefined?(pair) || Primitive.nil?(pair)

  Primitive.raise(TypeError, "coerce must return [x, y]") unless Primitive.kind_of?(pair, Array) && pair.size == 2
  pair[0].__send__(name, pair[1])
end

def Primitive.extension_time(seconds, fraction, unit, zone)
  Primitive.new_time(Time, Primitive.exact_nanoseconds(seconds) + (fraction * unit), Primitive.time_place(Time, zone))
end

# Seconds and nanoseconds.
def Primitive.extension_time_parts(time, is_interval)
  return [time.to_i, time.nsec] if !is_interval && Primitive.kind_of?(time, Time)

  unless Primitive.responds_to?(time, :divmod)
    Primitive.raise(TypeError, "can't convert #{Primitive.class_of(time)} into time#{" interval" if is_interval}")
  end
  Primitive.raise(RangeError, "#{time} out of Time range") if Primitive.float?(time) && !(time.abs < 2**63)
  seconds, fraction = time.divmod(1)
  Primitive.raise(ArgumentError, "time interval must not be negative") if is_interval && seconds < 0
  fraction *= 1_000_000_000
  carry, nanoseconds = (Primitive.float?(time) ? fraction.round : fraction.to_i).divmod(1_000_000_000)
  [seconds + carry, nanoseconds]
end

# In the order of their bits.
def Primitive.extension_events
  %i[line class end call return c_call c_return raise b_call b_return thread_begin thread_end fiber_switch
     script_compiled rescue]
end

def Primitive.extension_event_flag(name) = 1 << Primitive.extension_events.index(name)

def Primitive.extension_trace_point(mask, &)
  TracePoint.new(*Primitive.extension_events.select.with_index { |_, bit| mask[bit] == 1 }, &)
end

def Primitive.extension_add_hook(function, thread, trace_point, data)
  (Primitive.table_of(thread || TracePoint, :extension_hooks)[function] ||= []) << [trace_point, data]
  trace_point.enable(target_thread: thread)
end

# With nil for data, whatever theirs is.
def Primitive.extension_remove_hook(function, thread, data)
  hooks = Primitive.table_of(thread || TracePoint, :extension_hooks)
  removed, hooks[function] = (hooks[function] || []).partition { |_, own_data| !data || own_data == data }
  removed.each { |trace_point, _| trace_point.disable }.size
end

# No code is compiled while such a TracePoint is on.
def Primitive.extension_interpret_only(is_on)
  observer = Primitive.table_of(TracePoint, :extension_hooks)[:interpreter] ||= TracePoint.new(:rescue) { nil }
  is_on ? observer.enable : observer.disable
end

def Primitive.extension_base_label(label) = label&.sub(/\Ablock (?:\(\d+ levels\) )?in /, "")
def Primitive.extension_print_backtrace(lines) = $stderr.write(lines.map { |line| "\tfrom #{line}\n" }.join)
def Primitive.extension_symbol_name?(name) = name.valid_encoding? && !name.to_sym.inspect.start_with?(':"')
def Primitive.extension_fiber(storage, &) = Fiber.new(storage:, &)
def Primitive.extension_shareable_copy(object) = Ractor.make_shareable(object, copy: true)

def Primitive.extension_ellipsize(string, length)
  Primitive.raise(IndexError, "negative length #{length}") if length < 0
  return string if string.length <= length

  string[0, [length - 3, 0].max] + "..."[0, length].encode(string.encoding)
end

# The child's id, or minus errno.
def Primitive.extension_spawn(arguments)
  Process.spawn(*arguments)
rescue SystemCallError => e
  -e.errno
end

def Primitive.extension_open_flags(mode) = Primitive.parse_mode(mode, {})[:flags]

# With one encoding it is under :encoding. With two, that is the internal one.
def Primitive.extension_parse_mode(mode, permissions, options)
  parsed = Primitive.parse_mode(mode, options || {}, permissions)
  external, internal = Primitive.settle_encodings(*parsed[:encodings]) if parsed[:encodings]
  parsed.merge(mode: mode || options&.[](:mode), encoding: internal || external, external: internal ? external : nil)
end

def Primitive.extension_scheduler_wait(descriptor, events, timeout)
  Primitive.scheduler_io_wait(IO.for_fd(descriptor, autoclose: false), events, timeout)
end

def Primitive.extension_io_encoding(io) = io.internal_encoding || io.external_encoding

def Primitive.extension_io_set_encodings(io, encoding, external)
  Primitive.io_apply_encodings(io, { encodings: external ? [external, encoding] : [encoding, false] })
end

def Primitive.extension_encoding_option(options)
  named = Primitive.parse_encoding_options(options, {})
  external, internal = Primitive.settle_encodings(*named) if named
  internal ? [internal, external] : named && [external, nil]
end

def Primitive.extension_io_wait(io, events, timeout)
  Primitive.io_descriptor(io)
  Primitive.io_wait_for(io, events, timeout || io.timeout) || false
end

def Primitive.extension_escape_braces(pattern) = pattern.gsub(/\\.|[{}]/) { it.size == 1 ? "\\#{it}" : it }

# A replacement's text, for groups that an extension has found by itself.
def Primitive.extension_expand_replacement(template, subject, spans, regexp)
  group = ->(index) { spans[index]&.then { |first, last| subject.byteslice(first...last) if first >= 0 } }
  template.gsub(/\\(?:k<[^>]*>|.)/m) do |escape|
    next regexp.named_captures.fetch(escape[3..-2]).filter_map(&group).last if escape.size > 2

    letter = escape[1]
    case letter
    when "0", "&" then group[0]
    when "1".."9" then group[letter.to_i] if !regexp || regexp.names.empty?
    when "`" then subject.byteslice(0, spans[0][0])
    when "'" then subject.byteslice(spans[0][1]..)
    when "\\" then letter
    else escape
    end
  end
end
