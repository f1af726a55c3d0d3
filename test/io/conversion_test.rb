# frozen_string_literal: true

require_relative "../test_helper"

def with_file(bytes = "")
  with_temp_dir do |folder|
    File.binwrite(path = "#{folder}/file", bytes)
    yield path
  end
end

test "reading keeps the state of an encoding" do
  with_file("\e$B$\"$$\e(B\n\e$B$&\e(B") do |path|
    File.open(path, "r:ISO-2022-JP:UTF-8") { assert_equal ["あ", "い\n", "う", nil], [_1.getc, _1.gets, _1.read, _1.getc] }
  end
end

test "writing keeps it too, until the end" do
  with_file do |path|
    File.open(path, "w:ISO-2022-JP") { _1 << "あ" << "い" }
    assert_equal "\e$B$\"$$\e(B", File.binread(path)
    File.open(path, "w:UTF-16") { _1 << "a" << "b" }
    assert_equal "\xFE\xFF\0a\0b".b, File.binread(path)
    File.open(path, "w", xml: :attr) { _1 << "<" << "a" }
    assert_equal '"&lt;a"', File.binread(path)
    run_ruby("-e", 'File.open(ARGV[0], "w:ISO-2022-JP") << "\u3042"', path)
    assert_equal "\e$B$\"\e(B", File.binread(path)
  end
end

test "a limit counts converted bytes" do
  with_file("é" * 3) { |path| File.open(path, "r:UTF-8:ISO-8859-1") { assert_equal 2, _1.gets(2).size } }
end

test "a line takes no more bytes than it needs" do
  with_file("a\nb") { |path| File.open(path, "r:EUC-JP:UTF-16LE") { assert_equal [2, 98], [_1.gets.size, _1.getbyte] } }
end

test "bytes cannot be read past converted characters" do
  with_file("ab") do |path|
    File.open(path, "rt") do |file|
      file.ungetc(file.getc)
      assert_raises(IOError) { file.getbyte }
    end
  end
end

test "an IO that moves to a Ractor goes on converting" do
  Warning[:experimental] = false
  with_file("\e$B$\"$$\e(B") do |path|
    file = File.open(path, "r:ISO-2022-JP:UTF-8").tap(&:getc)
    assert_equal "い", Ractor.new { Ractor.receive.read }.send(file, move: true).value
  end
end

test "the default internal encoding applies to pipes, and not to backticks" do
  program = "p [IO.pipe[1].external_encoding, `echo`.encoding].map(&:name)"
  assert_equal %(["ISO-8859-1", "ISO-8859-1"]\n), run_ruby("-EISO-8859-1:UTF-8", "-e", program).first
end
