# frozen_string_literal: true

# The part of RubyVM that gems use. What only YARV has, such as its instructions and its syntax tree, is absent.
class RubyVM
  def self.stat(key = nil)
    counts = %i[constant_cache_invalidations constant_cache_misses].zip(Primitive.constant_cache_counts).to_h
    case key
    when nil then counts
    when Symbol then counts.fetch(key) { raise ArgumentError, "unknown key: #{key}" }
    when Hash then key.update(counts)
    else raise TypeError, "non-hash or symbol given"
    end
  end

  class InstructionSequence
    class << self
      def compile(source, file = nil, path = nil, line = 1, options = nil, **keywords)
        source = source.read if Primitive.kind_of?(source, IO)
        file = Primitive.path(file || "<compiled>")
        path = path ? Primitive.path(path) : file
        Primitive.new_sequence(
          [String.new(source), file, path, line || 1, *Primitive.literal_options(options || keywords)], true
        )
      end
      alias new compile
      alias compile_prism compile

      def compile_file(file, options = nil, **keywords)
        file = Primitive.path(file)
        source = File.binread(file).force_encoding(Encoding::UTF_8)
        Primitive.new_sequence(
          [source, file, Primitive.real_path(file), 1, *Primitive.literal_options(options || keywords)], true
        )
      end
      alias compile_file_prism compile_file

      def load_from_binary(binary) = Primitive.new_sequence(Primitive.unpack_sequence(binary)[...-1], false)
      def load_from_binary_extra_data(binary) = Primitive.unpack_sequence(binary).last

      def compile_option = { frozen_string_literal: nil, debug_frozen_string_literal: false, **@options }

      # Of all the options, only those for literals are not about YARV's optimizations.
      def compile_option=(options)
        @options = { **@options, **options } if Primitive.kind_of?(options, Hash)
        Primitive.set_frozen_string_literals(@options[:frozen_string_literal]) if @options&.key?(:frozen_string_literal)
        Primitive.locate_literals(@options&.[](:debug_frozen_string_literal))
      end
    end

    def eval = Primitive.run_sequence(self, false)
    def base_label = label.sub(/\Ablock (?:\(\d+ levels\) )?in /, "")
    def first_lineno = %i[top main].include?(Primitive.sequence_kind(self)) ? 0 : Primitive.sequence_location(self)[0]
    def script_lines = Primitive.sequence_source(self)&.lines
    def inspect = "<#{self.class}:#{label}@#{path}:#{Primitive.sequence_location(self)[0]}>"
    def hash = Primitive.sequence_identity(self).hash

    def ==(other)
      Primitive.kind_of?(other, InstructionSequence) &&
        Primitive.sequence_identity(self) == Primitive.sequence_identity(other)
    end
    alias eql? ==

    def each_child(&)
      Primitive.sequence_children(self).each(&)
      self
    end

    def trace_points
      first, _, last, = Primitive.sequence_location(self)
      events_by_kind = { method: %i[call return], block: %i[b_call b_return], class: %i[class end] }
      entry, leaving = events_by_kind[Primitive.sequence_kind(self)]
      lines = Primitive.sequence_event_lines(self).map { |line| [line, :line] }
      entry ? [[first, entry], *lines, [last, leaving]] : lines
    end

    # Its body has lines and events, and no instructions.
    def to_a
      names = Primitive.sequence_parameters(self).filter_map { |_, name| name }
      locals = names | Primitive.sequence_locals(self).grep(/\A[[:word:]]+\z/)
      facts = { arg_size: names.size, local_size: locals.size, code_location: Primitive.sequence_location(self),
                parser: :prism }
      body = trace_points.flat_map { |line, event| [line, :"RUBY_EVENT_#{event.upcase}"] }
      ["YARVInstructionSequence/SimpleDataFormat", 4, 0, 1, facts, label, path, absolute_path, first_lineno,
       Primitive.sequence_kind(self), locals, {}, [], body]
    end

    # It holds the source, whose code Shinku's own cache has.
    def to_binary(extra = "")
      source, file, path, *settings = @origin || raise(RuntimeError, "only a compiled file or String can be dumped")
      parts = [source.encoding.name, source, file, path, settings.join(","), extra.to_s]
      ["SHINKU1\0", *parts.map(&:bytesize), *parts].pack("a8Q<6#{"a*" * 6}")
    end
  end
end

def Primitive.literal_options(options)
  settings = Primitive.kind_of?(options, Hash) ? options : {}
  settings.values_at(:frozen_string_literal, :debug_frozen_string_literal)
end

def Primitive.new_sequence(origin, warns)
  source, file, path, line, freezes, locates = origin
  sequence = Primitive.compile_sequence(source, file, path, line, warns, freezes, locates)
  Primitive.set_ivar(sequence, :origin, origin)
  sequence
end

def Primitive.unpack_sequence(binary)
  mark, *sizes = binary.unpack("a8Q<6")
  header_size = 56
  raise "broken binary format" unless mark == "SHINKU1\0" && sizes.all? && header_size + sizes.sum == binary.bytesize

  layout = sizes.map { |size| "a#{size}" }.join
  encoding, source, file, path, settings, extra = binary.unpack(layout, offset: header_size)
  line, *flags = settings.split(",")
  [source.force_encoding(encoding), file.force_encoding("filesystem"), path.force_encoding("filesystem"), line.to_i,
   *flags.map { it == "true" unless it.empty? }, extra]
end

Primitive.set_ivar(Kernel, :instruction_sequences, RubyVM::InstructionSequence)
