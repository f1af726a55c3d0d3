# frozen_string_literal: true

# The prism gem's extension, over the parser that the compiler uses. The gem's own Ruby decodes what that serializes.
module Prism
  VERSION = Primitive.prism_version.freeze

  class << self
    def dump(source, **options)
      dumped = Primitive.prism_dump(:parse, Primitive.prism_source(source), options)
      options[:freeze] ? dumped.freeze : dumped
    end

    def parse(source, **options) = Primitive.prism_load(:parse, source, options)
    def lex(source, **options) = Primitive.prism_load(:lex, source, options)
    def parse_lex(source, **options) = Primitive.prism_load(:parse_lex, source, options)
    def parse_comments(source, **options) = Primitive.prism_load(:parse_comments, source, options)
    def parse_failure?(source, **) = !parse_success?(source, **)

    def parse_success?(source, **options)
      Primitive.prism_valid?(Primitive.prism_source(source), Primitive.prism_options(options))
    end

    def profile(source, **)
      parse_success?(source, **)
      nil
    end

    # It reads no further than an __END__ that ends the program.
    def parse_stream(stream, **)
      source = +""
      while (line = stream.gets)
        source << line
        break if line.chomp == "__END__" && parse_success?(source, **)
      end
      parse(source, **)
    end

    def dump_file(path, **) = dump(Primitive.prism_read(path), **, filepath: path)
    def parse_file(path, **) = parse(Primitive.prism_read(path), **, filepath: path)
    def lex_file(path, **) = lex(Primitive.prism_read(path), **, filepath: path)
    def parse_lex_file(path, **) = parse_lex(Primitive.prism_read(path), **, filepath: path)
    def parse_file_comments(path, **) = parse_comments(Primitive.prism_read(path), **, filepath: path)
    def parse_file_success?(path, **) = parse_success?(Primitive.prism_read(path), **, filepath: path)
    def parse_file_failure?(path, **) = !parse_file_success?(path, **)
    def profile_file(path, **) = profile(Primitive.prism_read(path), **, filepath: path)
  end

  class StringQuery
    def self.local?(string) = Primitive.prism_name?(Primitive.prism_source(string), 0)
    def self.constant?(string) = Primitive.prism_name?(Primitive.prism_source(string), 1)
    def self.method_name?(string) = Primitive.prism_name?(Primitive.prism_source(string), 2)
  end
end

def Primitive.prism_expect(value, type)
  return value if Primitive.kind_of?(value, type)

  raise TypeError, "wrong argument type #{Primitive.class_of(value)} (expected #{type})"
end

def Primitive.prism_source(source) = Primitive.prism_expect(source, String)
def Primitive.prism_read(path) = File.binread(Primitive.prism_expect(path, String)).force_encoding(Encoding::UTF_8)

def Primitive.prism_dump(output, source, options)
  kind = %i[parse lex parse_lex parse_comments].index(output)
  Primitive.prism_serialize(source, Primitive.prism_options(options), kind)
end

def Primitive.prism_load(output, source, options)
  dumped = Primitive.prism_dump(output, Primitive.prism_source(source), options)
  Prism.const_get(:Serialize).__send__(:"load_#{output}", source.dup, dumped, options[:freeze] ? true : false)
end

# The layout is that of "APIs" in Prism's docs/serialization.md.
def Primitive.prism_options(options)
  known = %i[filepath line encoding frozen_string_literal command_line version main_script partial_script freeze scopes]
  unknown = (options.keys - known).first
  raise ArgumentError, "unknown keyword: #{unknown}" if unknown

  encoding, frozen = options.values_at(:encoding, :frozen_string_literal)
  flags = [encoding == false, *options.values_at(:main_script, :partial_script, :freeze)].map { |on| on ? 1 : 0 }
  switches = Primitive.prism_source(options[:command_line] || "").chars
  scopes = Primitive.prism_expect(options[:scopes] || [], Array).map { |scope| Primitive.prism_scope(scope) }
  [
    Primitive.prism_text(options[:filepath] || ""), Primitive.c_int(options[:line] || 1),
    Primitive.prism_text(encoding ? Encoding.find(encoding).name : ""), Primitive.nil?(frozen) ? 0 : frozen ? 1 : -1,
    Primitive.prism_bits(switches, %w[a e l n p x], "command line flag"),
    Primitive.prism_syntax_version(options[:version]), *flags, scopes.size, *scopes
  ].pack("a*la*cC6L#{"a*" * scopes.size}")
end

def Primitive.prism_text(text)
  bytes = String.new(Primitive.prism_source(text), encoding: Encoding::BINARY)
  [bytes.bytesize, bytes].pack("La*")
end

def Primitive.prism_bits(chosen, all, noun)
  chosen.uniq.sum { |each| 1 << (all.index(each) || raise(ArgumentError, "invalid #{noun}: '#{each}'")) }
end

def Primitive.prism_syntax_version(version)
  return 0 if Primitive.nil?(version) || version == "latest"

  series = (version == "current" ? RUBY_VERSION : Primitive.prism_source(version))[/\A\d\.\d(?=(?:\.\d+)?\z)/]
  { "3.3" => 1, "3.4" => 2, "3.5" => 3, "4.0" => 3, "4.1" => 4 }[series] ||
    raise(ArgumentError, "invalid version: #{version}")
end

def Primitive.prism_scope(scope)
  locals, forwarding = Primitive.kind_of?(scope, Prism::Scope) ? [scope.locals, scope.forwarding] : [scope, []]
  symbols = [*Primitive.prism_expect(locals, Array)].map { |name| Primitive.prism_expect(name, Symbol) }
  names = symbols.map { |symbol| Primitive.prism_text(symbol.name) }
  bits = Primitive.prism_bits(forwarding, %i[* ** & ...], "forwarding value")
  [names.size, bits, *names].pack("LC#{"a*" * names.size}")
end
