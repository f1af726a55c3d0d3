# frozen_string_literal: true

require_relative "../test_helper"

def with_file(bytes)
  with_temp_dir do |folder|
    File.binwrite(path = "#{folder}/file", bytes)
    yield path
  end
end

test "asking for the position drops what was pushed back" do
  with_file("abc") { |path|
    File.open(path) {
      assert_equal ["a", nil, 0, "ab"], [_1.getc, _1.ungetc("Z"), _1.pos, _1.sysread(2)]
    }
  }
end

test "pushing back has a limit" do
  IO.pipe { |reader, _| assert_raises(IOError) { 200.times { reader.ungetc("a" * 1000) } } }
end

test "a buffer is locked while a read waits" do
  IO.pipe do |reader, writer|
    buffer = +""
    thread = Thread.new { reader.readpartial(3, buffer) }
    Thread.pass until thread.stop?
    assert_raises(RuntimeError) { buffer << "x" }
    writer << "abc"
    assert_equal "abcd", thread.value << "d"
  end
end

test "a mark for UTF-16 needs binary mode" do
  with_file("\xFF\xFEa\0") { |path| assert_raises(ArgumentError) { File.open(path, "r:bom|utf-8") } }
end

test "a binary pipe keeps the encodings that were named" do
  IO.pipe("EUC-JP", binmode: true) { assert_equal [Encoding::EUC_JP, nil], [_1, _2].map(&:external_encoding) }
  assert_raises(ArgumentError) { IO.pipe(binmode: true, textmode: true) }
end

test "the separator is converted before the file is opened" do
  with_file("a") do |path|
    assert_raises(TypeError) { File.readlines(path, Object.new, mode: "w") }
    assert_equal "a", File.read(path)
  end
end

test "advice for a pipe is an error" do
  IO.pipe { |reader, _| assert_raises(Errno::ESPIPE) { reader.advise(:normal) } }
end

test "a write takes what was masked until a blocking call" do
  with_file("") do |path|
    File.open(path, "w") do |file|
      Thread.handle_interrupt(RuntimeError => :on_blocking) do
        Thread.current.raise "stop"
        assert_raises(RuntimeError) { file.write("a") }
      end
    end
  end
end

test "output goes on to the last file that was edited in place" do
  with_file("a\n") do |path|
    run_ruby("-i", "-pe", "END { puts :last }", path)
    assert_equal "a\nlast\n", File.read(path)
  end
end

test "waiting says true if input is buffered" do
  with_file("ab") { |path| File.open(path) { assert_equal ["a", true], [_1.getc, _1.wait_readable] } }
end

test "copy_stream writes bytes as they are" do
  with_file("é\n") do |path|
    File.open("#{path}.copy", "w:UTF-16LE", crlf_newline: true) { IO.copy_stream(path, _1) }
    assert_equal "é\n".b, File.binread("#{path}.copy")
  end
end

test "reopening keeps the settings unless a mode is given" do
  with_file("a") do |path|
    File.open(path, "rb:EUC-JP") do |file|
      file.sync = true
      assert_equal [Encoding::EUC_JP, true, true], [file.reopen(path).external_encoding, file.binmode?, file.sync]
      assert_equal [false, false], [file.reopen(path, "r").binmode?, file.sync]
    end
  end
end

test "a two-way pipe converts only what is read" do
  IO.popen(["cat"], "r+:ISO-8859-1:UTF-8") do |pipe|
    pipe << "é"
    pipe.close_write
    assert_equal "Ã©", pipe.read
  end
end

test "an error says which read failed" do
  error = assert_raises(Errno::EISDIR) { File.readlines(__dir__) }
  assert_match(/@ io_fillbuf - fd:\d+ /, error.message)
end

test "a read with a large limit gives what has arrived, in a String that can grow" do
  [1, 300, 9000, 20_000, 40_000, 600_000].each do |size|
    text = Random.new(size).bytes(size)
    with_file(text) do |path|
      pieces = File.open(path) { |file| Array.new(8) { file.pread(1 << 20, 0) } << file.readpartial(1 << 20) }
      GC.start
      pieces.each { _1 << ("z" * 70_000) }
      assert(pieces.all?(text + ("z" * 70_000)))
    end
  end
end
