# frozen_string_literal: true

require_relative "../test_helper"

test "a base of two slashes stays" do
  assert_equal ["//", "//a"], [File.expand_path(".", "//"), File.expand_path("a", "//")]
end

test "File.join refuses a wide encoding" do
  assert_raises(Encoding::CompatibilityError) { File.join("a", "b".encode("UTF-16LE")) }
end

test "each choice of a pattern has its own encoding" do
  assert File.fnmatch?("{*,#{"あ".encode("EUC-JP")}}", "あ", File::FNM_EXTGLOB)
end

test "a name in the internal encoding reaches the system in the external one" do
  with_temp_dir do |folder|
    File.write("#{folder}/あ", "")
    assert_equal "true\n", run_ruby("-EUTF-8:EUC-JP", "-e", "p File.exist?(Dir.children('.')[0])", chdir: folder)[0]
  end
end

test "a slash between brackets does not end a glob's name" do
  with_temp_dir do |folder|
    File.write("#{folder}/b", "")
    assert_equal ["b"], Dir.glob("[a/b]", base: folder)
  end
end

test "a conflicting chdir tells where the block began" do
  assert_match "-e:1: note: previous chdir was here", run_ruby("-e", "Dir.chdir('/') {\nDir.chdir('/') }")[1]
end

test "an IO::Buffer locks its String" do
  script = <<~RUBY
    text = +"ab"
    IO::Buffer.for(text) { |buffer| buffer.set_string("c") && p((text << "d" rescue $!.class)) }
    p text << "e"
  RUBY
  assert_equal %(RuntimeError\n"cbe"\n), run_ruby("-W0", "-e", script)[0]
end

test "a file that is opened to append stands at its start until it is written" do
  with_temp_dir do |folder|
    File.write("#{folder}/log", "abc")
    assert_equal 0, File.open("#{folder}/log", "a", &:pos)
  end
end

test "realdirpath names the missing folder in full" do
  assert_raises(Errno::ENOENT, %r{ - /.*/absent\z}) { File.realdirpath("absent/name") }
end

test "an IO::Buffer clears to zero and lists bytes by default" do
  assert_equal "[0, 0]\n", run_ruby("-W0", "-e", "p IO::Buffer.new(2).clear(7).clear.values")[0]
end
