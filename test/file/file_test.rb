# frozen_string_literal: true

require_relative "../test_helper"

test "paths are taken apart as text" do
  assert_equal %w[b.tar.gz b.tar b /],
               [File.basename("/a/b.tar.gz"), File.basename("b.tar.gz", ".*"), File.basename("a/b//"),
                File.basename("/")]
  assert_equal %w[/a . / /], [File.dirname("/a/b/"), File.dirname("a"), File.dirname("/a"), File.dirname("/a/b", 5)]
  assert_equal [".gz", "", ".", ""], %w[a.tar.gz .profile a. a.b/c].map { File.extname(_1) }
  assert_equal "a/b/c/", File.join("a/", "/b", ["c", ""])
  assert_equal %w[/a/c /x /home/b],
               [File.expand_path("../c", "/a/b"), File.expand_path("/../x/."), File.absolute_path("b", "/home")]
end

test "a path must be text without NUL" do
  assert_raises(ArgumentError, /null byte/) { File.exist?("a\0") }
  assert_raises(TypeError) { File.basename(nil) }
  assert_raises(Encoding::CompatibilityError) { File.open("a".encode("utf-16le")) }
  assert_raises(ArgumentError, "recursive array") { File.join([].tap { _1 << _1 }) }
  assert_equal "b", File.basename(Struct.new(:to_path).new("a/b"))
end

test "fnmatch follows its flags" do
  assert File.fnmatch?("[a-c]?*.rb", "bé/x.rb")
  refute File.fnmatch?("*.rb", "a/x.rb", File::FNM_PATHNAME)
  assert File.fnmatch?("**/*.{c,rb}", "a/b/x.rb", File::FNM_PATHNAME | File::FNM_EXTGLOB)
  assert_equal [false, true], [0, File::FNM_DOTMATCH].map { File.fnmatch?("*", ".a", _1) }
end

test "the status of a file" do
  with_temp_dir do |folder|
    File.write(path = "#{folder}/a", "abc", perm: 0o600)
    File.utime(Time.at(1), Time.at(2, 500, :millisecond), path)
    status = File.stat(path)
    assert_equal ["file", 3, 0o100600, 2.5], [status.ftype, status.size, status.mode, status.mtime.to_f]
    assert_equal [true, false, false, nil],
                 [File.file?(path), File.directory?(path), File.empty?(path), File.size?("#{path}x")]
    File.truncate(path, 0)
    assert File.zero?(path)
  end
end

test "links, renaming and removal" do
  with_temp_dir do |folder|
    File.write("#{folder}/a", "")
    File.symlink("a", "#{folder}/soft")
    File.link("#{folder}/a", "#{folder}/hard")
    assert_equal ["a", "link", File.realpath("#{folder}/a")],
                 [File.readlink("#{folder}/soft"), File.lstat("#{folder}/soft").ftype, File.realpath("soft", folder)]
    File.rename("#{folder}/a", "#{folder}/b")
    assert File.identical?("#{folder}/b", "#{folder}/hard")
    refute File.exist?("#{folder}/soft")
    assert_equal 2, File.delete("#{folder}/soft", "#{folder}/hard")
  end
end

test "a failure names the call and the path" do
  with_temp_dir do |folder|
    assert_raises(Errno::ENOENT, "No such file or directory @ rb_sysopen - #{folder}/a") { File.read("#{folder}/a") }
    assert_raises(Errno::EISDIR) { File.read(folder) }
    File.write("#{folder}/a", "")
    assert_raises(Errno::EEXIST) { File.open("#{folder}/a", "wx") }
    File.symlink("loop", "#{folder}/loop")
    assert_raises(Errno::ELOOP) { File.realpath("#{folder}/loop") }
  end
end

test "a lock keeps out other openings" do
  with_temp_dir do |folder|
    first, second = Array.new(2) { File.open("#{folder}/a", "w") }
    assert_equal [0, false], [first.flock(File::LOCK_EX), second.flock(File::LOCK_EX | File::LOCK_NB)]
    waiter = Thread.new { second.flock(File::LOCK_EX) }
    first.close
    assert_equal 0, waiter.value
    second.close
  end
end

test "a link to a pipe has a real path" do
  IO.pipe do |reader, _writer|
    real = File.realpath("/dev/fd/#{reader.fileno}")
    assert_equal "/proc/#{Process.pid}/fd/#{reader.fileno}", real
  end
end
