# frozen_string_literal: true

require_relative "../test_helper"

def with_text(text, mode = "r", **options, &)
  with_temp_dir do |folder|
    File.binwrite("#{folder}/file", text)
    File.open("#{folder}/file", mode, **options, &)
  end
end

test "read tells the end by nil only when given a length" do
  with_text("héllo") do |io|
    assert_equal ["h\xC3".b, "", "\xA9llo", "", nil], [io.read(2), io.read(0), io.read, io.read, io.read(1)]
    assert_raises(EOFError) { io.readpartial(1) }
    assert_raises(ArgumentError, "negative length -1 given") { io.read(-1) }
  end
end

test "a buffer is filled in place and keeps its encoding" do
  with_text("abc") do |io|
    buffer = +"old text"
    assert_same buffer, io.read(2, buffer)
    assert_equal ["ab", Encoding::UTF_8], [buffer, buffer.encoding]
    assert_raises(FrozenError) { io.read(1, "") }
  end
end

test "gets takes separators, limits and paragraphs" do
  with_text("\n\none\r\n\n\ntwo--é--three") do |io|
    assert_equal "\n", io.gets
    assert_equal ["one\r\n\n", "two", "é", "--three", nil],
                 [io.gets(""), io.gets("--", chomp: true), io.gets(1), io.gets(nil), io.gets]
    assert_equal 4, io.lineno
  end
end

test "lines and characters may cross the edge of the buffer" do
  text = "#{"é" * 9000}<>x#{"é" * 9000}"
  with_text(text) { |io| assert_equal [9002, 9001], io.each_line("<>").map(&:size) }
  with_text("x#{text}") { |io| assert_equal "x#{text}".chars, io.each_char.to_a }
end

test "what is pushed back is read first" do
  with_text("abc") do |io|
    io.ungetc(io.getc.upcase)
    io.ungetbyte(0x30)
    assert_equal "0Abc", io.read
  end
end

test "reads and writes share one position" do
  with_text("abcdef", "r+") do |io|
    io.getc
    io.write("X")
    assert_equal [2, "c"], [io.pos, io.getc]
    io.seek(-1, :END)
    io << "Y" << 1
    assert_equal ["aXcdeY1", 7], [io.pread(20, 0), io.size]
  end
end

test "text is converted on the way in and out" do
  with_text("\xE9\r\n", "rt:iso-8859-1:utf-8") { |io| assert_equal "é\n", io.read }
  with_text("\uFEFFa".encode("utf-16le"), "rb:bom|utf-8") { |io| assert_equal "a".encode("utf-16le"), io.read }
  with_text("", "w:iso-8859-1", crlf_newline: true) do |io|
    io.puts("é")
    assert_equal "\xE9\r\n".b, File.binread(io.flush.path)
  end
end

test "puts flattens, and ends each line once" do
  with_text("", "w+") do |io|
    looped = [1]
    io.puts("a\n", [nil, [:b]], looped << looped)
    io.printf("%02d", 7)
    io.putc(33)
    assert_equal "a\n\nb\n1\n[...]\n07!", io.tap(&:rewind).read
  end
end

test "the wrong direction and a closed stream raise IOError" do
  with_text("") do |io|
    assert_raises(IOError, "not opened for writing") { io.write("a") }
    io.close
    assert_nil io.close
    %i[read gets fileno pos getc].each { |name| assert_raises(IOError, "closed stream") { io.send(name) } }
  end
  assert_raises(IOError, "uninitialized stream") { IO.allocate.read }
  assert_raises(Errno::EBADF) { IO.new(9999) }
  assert_raises(ArgumentError, "invalid access mode rw") { File.open("absent", "rw") }
end

test "a pipe carries more than it holds between threads" do
  IO.pipe do |reader, writer|
    thread = Thread.new { writer.write("x" * 300_000).tap { writer.close } }
    assert_equal [300_000, 300_000], [reader.read.size, thread.value]
  end
end

test "an empty pipe can be polled, waited for and timed out" do
  IO.pipe do |reader, writer|
    assert_equal :wait_readable, reader.read_nonblock(1, exception: false)
    assert_raises(IO::WaitReadable) { reader.read_nonblock(1) }
    assert_equal [[], [writer], []], IO.select([reader], [writer], nil, 0)
    assert_nil reader.wait_readable(0.001)
    reader.timeout = 0.001
    assert_raises(IO::TimeoutError) { reader.getc }
    reader.close
    assert_raises(Errno::EPIPE) { writer.write("a") }
  end
end

test "closing a stream wakes the thread that reads it" do
  IO.pipe do |reader, _|
    thread = Thread.new { reader.gets rescue $! }
    Thread.pass until thread.stop?
    reader.close
    assert_equal "stream closed in another thread", thread.value.message
  end
end

test "reopen and dup act on the descriptor" do
  with_text("first") do |io|
    copy = io.dup
    with_text("second") { |other| io.reopen(other) }
    assert_equal %w[first second], [copy.read, io.read]
    copy.close
  end
end

test "whole files are read, written and copied" do
  with_temp_dir do |folder|
    assert_equal 4, File.write("#{folder}/a", "1\n2\n")
    File.write("#{folder}/a", "3", 2)
    File.write("#{folder}/a", "4", mode: "a")
    assert_equal 4, IO.copy_stream("#{folder}/a", "#{folder}/b", 4)
    assert_equal [%w[1 3], "\n3", %W[1\n 3\n 4]],
                 [File.readlines("#{folder}/b", chomp: true), File.read("#{folder}/b", 2, 1),
                  File.foreach("#{folder}/a").to_a]
  end
end

test "ARGF reads the named files as one" do
  with_temp_dir do |folder|
    File.write("#{folder}/a", "1\n2\n")
    File.write("#{folder}/b", "3")
    output, = run_ruby("-e", "print $., $FILENAME, $_.chomp while gets", "a", "-", "b", chdir: folder, stdin: "in\n")
    assert_equal "1a12a23-in4b3", output
  end
end

test "a read of a length leaves the rest to others" do
  IO.pipe do |reader, writer|
    writer.write("abcd")
    assert_equal %w[ab cd], [reader.read(2), reader.sysread(2)]
  end
end

test "gets sets $_ in its caller alone" do
  with_text("a\nb\n") do |io|
    io.gets
    def io.skip = gets
    io.skip
    assert_equal "a\n", $_
  end
end

test "a standard stream can be redirected and put back" do
  with_text("", "w+") do |io|
    saved = $stdout.dup
    $stdout.reopen(io).print("caught")
    $stdout.reopen(saved)
    assert_equal "caught", File.read(io.path)
  end
end

test "Kernel#gets asks whatever $stdin is" do
  $stdin = Object.new
  def $stdin.gets(*arguments, **options) = "#{arguments}#{options}"
  assert_equal ["[]{}", "[nil, 1]{chomp: true}"], [gets, gets(nil, 1, chomp: true)]
ensure
  $stdin = STDIN
end

test "long writes from several threads do not mix" do
  IO.pipe do |reader, writer|
    lines = Thread.new { reader.readlines(chomp: true) }
    Array.new(3) { |digit| Thread.new { 20.times { writer.puts(digit.to_s * 9000) } } }.each(&:join)
    writer.close
    assert_equal({ "0" => 20, "1" => 20, "2" => 20 }, lines.value.map(&:squeeze).tally)
  end
end

test "a byte order mark changes the encoding that is converted from" do
  with_temp_dir do |folder|
    File.binwrite("#{folder}/wide", "\uFEFFé".encode("UTF-16LE"))
    assert_equal "é", File.read("#{folder}/wide", mode: "rb:BOM|UTF-8:UTF-8")
  end
end

test "text mode finds lines and paragraphs after converting their ends" do
  with_temp_dir do |folder|
    { "rt" => "UTF-8", "rt:UTF-16LE:UTF-8" => "UTF-16LE" }.each do |mode, encoding|
      File.binwrite("#{folder}/a", "a\r\nb\rc\r\n\r\n\r\n#{"d" * 9000}\r".encode(encoding))
      assert_equal ["a", "b", "c", "", "", "d" * 9000], File.open("#{folder}/a", mode) { it.readlines(chomp: true) }
      assert_equal ["a\nb\nc\n\n", "#{"d" * 9000}\n"], File.open("#{folder}/a", mode) { it.readlines("") }
    end
    File.binwrite("#{folder}/a", "a\r\n")
    assert_equal "a\r\n", File.open("#{folder}/a", "rt", newline: :lf, &:read)
  end
end

test "reading goes on behind bytes that cannot be converted" do
  IO.pipe("UTF-8:EUC-JP") do |reader, writer|
    writer.write("a\x80b\nc\n")
    writer.close
    assert_raises(Encoding::InvalidByteSequenceError) { reader.gets }
    assert_equal "b\nc\n", reader.read
  end
end

test "a descriptor that fcntl duplicates is closed on exec" do
  require "fcntl"
  File.open(__FILE__) { |file| IO.open(file.fcntl(Fcntl::F_DUPFD)) { assert it.close_on_exec? } }
end

test "copy_stream between files respects buffers, limits, offsets and appending" do
  with_temp_dir do |dir|
    File.write(source = "#{dir}/source", text = "0123456789" * 300_000)
    assert_equal [text.size, text], [IO.copy_stream(source, target = "#{dir}/target"), File.read(target)]
    File.open(source) do |input|
      File.open(target, "w") do |output|
        output.write("<")
        assert_equal [3, 2, 3], [IO.copy_stream(input, output, 3), IO.copy_stream(input, output, 2, 8), input.pos]
        input.getc
        assert_equal [4, 8], [IO.copy_stream(input, output, 4), input.pos]
        assert_equal [1, 0], [IO.copy_stream(input, output, 5, text.size - 1), IO.copy_stream(input, output, 0)]
        output.write(">")
      end
      File.open(target, "a") { IO.copy_stream(input, _1, 2) }
    end
    assert_equal "<0128945679>89", File.read(target)
  end
end
