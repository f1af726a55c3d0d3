# frozen_string_literal: true

# Ripper's extension. @status is shared with ripper.cpp, whose `Slot` says what it holds.
class Ripper
  Version = "0.1.0" # rubocop:disable Naming/ConstantName
  PARSER_EVENT_TABLE = Primitive.ripper_events(false).to_h
  SCANNER_EVENT_TABLE = Primitive.ripper_events(true).to_h

  def Primitive.lex_state_names = %w[BEG END ENDARG ENDFN ARG CMDARG MID FNAME DOT CLASS LABEL LABELED FITEM]

  Primitive.lex_state_names.each_with_index { |name, bit| const_set("EXPR_#{name}", 1 << bit) }
  EXPR_NONE = 0
  EXPR_VALUE = EXPR_BEG
  EXPR_BEG_ANY = EXPR_BEG | EXPR_MID | EXPR_CLASS
  EXPR_ARG_ANY = EXPR_ARG | EXPR_CMDARG
  EXPR_END_ANY = EXPR_END | EXPR_ENDARG | EXPR_ENDFN

  def self.lex_state_name(state)
    bits = Primitive.to_int(state)
    names = Primitive.lex_state_names.select.with_index { |_, bit| bits[bit] == 1 }
    (names.empty? ? "NONE" : names.join("|")).encode(Encoding::US_ASCII)
  end

  def self.dedent_string(line, width) = Primitive.ripper_dedent(Primitive.to_str(line), Primitive.to_int(width))

  def initialize(source, filename = nil, lineno = nil)
    @source = Primitive.responds_to?(source, :gets) ? source : Primitive.try_convert(source, String, :to_str)
    raise TypeError, "wrong argument; expected String or IO, but got #{Primitive.class_of(source)}" unless @source

    @filename = Primitive.nil?(filename) ? "(ripper)" : String.new(Primitive.to_str(filename))
    raise ArgumentError, "string contains null byte" if @filename.b.include?("\0")

    @first_line = Primitive.nil?(lineno) ? 1 : Primitive.c_int(lineno)
    @status = [nil, nil, nil, nil, Primitive.kind_of?(@source, String) ? @source : "", false, false]
  end

  def parse
    status = Primitive.ripper_status(self)
    if @thread
      raise ArgumentError, "Ripper#parse is not #{@thread == Thread.current ? "reentrant" : "multithread-safe"}"
    end

    begin
      @thread = Thread.current
      text = Primitive.ripper_text(@source)
      @source = ""
      Primitive.ripper_parse(self, text, @first_line, status)
    ensure
      @thread = nil
    end
  end

  def filename = Primitive.ripper_status(self) && @filename.dup
  def lineno = Primitive.ripper_place(self, 0)
  def column = Primitive.ripper_place(self, 1)
  def state = Primitive.ripper_place(self, 2)
  def token = Primitive.ripper_place(self, 3) || (+"" if @thread)
  def encoding = Primitive.ripper_status(self)[4].encoding
  def error? = Primitive.ripper_status(self)[5]
  def end_seen? = Primitive.ripper_status(self)[6]

  # There are no tables of an LALR parser to trace.
  def yydebug = @yydebug ? true : false
  def debug_output = @debug_output

  def yydebug=(flag)
    @yydebug = flag
  end

  def debug_output=(output)
    @debug_output = output
  end

  private

  def dedent_string(line, width) = Primitive.ripper_dedent(Primitive.to_str(line), Primitive.to_int(width))
end

def Primitive.ripper_status(ripper)
  Primitive.get_ivar(ripper, :status) || raise(ArgumentError, "method called for uninitialized object")
end

def Primitive.ripper_place(ripper, slot)
  status = Primitive.ripper_status(ripper)
  status[slot] if Primitive.get_ivar(ripper, :thread)
end

def Primitive.ripper_text(source)
  text = Primitive.kind_of?(source, String) ? source : Primitive.ripper_read(source)
  raise ArgumentError, "ASCII incompatible encoding" unless text.encoding.ascii_compatible?

  text
end

def Primitive.ripper_read(input)
  lines = []
  until Primitive.nil?(line = input.gets)
    unless Primitive.kind_of?(line, String)
      raise TypeError, "gets returned #{Primitive.class_of(line)} (expected String or nil)"
    end

    lines << line
    break if line.b.chomp == "__END__" && Primitive.prism_valid?(lines.map(&:b).join)
  end
  lines.map(&:b).join.force_encoding(lines.empty? ? Encoding::UTF_8 : lines.first.encoding)
end

# Returns the number of bytes that it took off. A tab reaches the next multiple of 8 columns.
def Primitive.ripper_dedent(line, width)
  column = count = 0
  while column < width && ((byte = line.getbyte(count)) == 32 || byte == 9)
    column = byte == 32 ? column + 1 : (column / 8 + 1) * 8
    count += 1 if column <= width
  end
  line.replace(line.byteslice(count..)) if count > 0
  count
end
