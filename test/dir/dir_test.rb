# frozen_string_literal: true

require_relative "../test_helper"

def in_tree
  with_temp_dir do |folder|
    %w[a a/b .hidden].each { Dir.mkdir("#{folder}/#{_1}") }
    %w[x.rb é.c a/y.rb a/b/z.rb .hidden/h.rb].each { File.write("#{folder}/#{_1}", "") }
    File.symlink("..", "#{folder}/a/up")
    Dir.chdir(folder) { yield folder }
  end
end

test "glob sorts, and passes over hidden names and links" do
  in_tree do
    assert_equal %w[a/b/z.rb a/y.rb x.rb], Dir.glob("**/*.rb")
    assert_equal %w[.hidden/h.rb a/b/z.rb a/y.rb x.rb], Dir.glob("**/*.rb", File::FNM_DOTMATCH)
    assert_equal %w[é.c x.rb], Dir["?.{c,rb}"]
    assert_equal %w[b/ up/], Dir.glob("*/", base: "a")
    assert_equal %w[a/up/x.rb], Dir.glob(%w[absent a/*/x.rb])
  end
end

test "a folder lists its entries, and again after rewind" do
  in_tree do
    assert_equal [%w[b up y.rb], %w[. .. z.rb]], [Dir.children("a").sort, Dir.entries("a/b").sort]
    dir = Dir.new("a/b")
    assert_equal [3, nil, 3], [dir.each.count, dir.read, dir.rewind.count]
    dir.close
    assert_raises(IOError, "closed directory") { dir.read }
  end
end

test "chdir with a block comes back, even after an error" do
  in_tree do |folder|
    assert_raises(RuntimeError) { Dir.chdir("a") { raise "out" } }
    assert_equal File.realpath(folder), Dir.pwd
    assert_raises(Errno::ENOENT) { Dir.chdir("absent") { nil } }
  end
end

test "only an empty folder can be removed" do
  in_tree do
    assert_raises(Errno::ENOTEMPTY) { Dir.rmdir("a") }
    assert_raises(Errno::EEXIST) { Dir.mkdir("a") }
    Dir.mkdir("new")
    assert_equal [true, 0, false], [Dir.empty?("new"), Dir.rmdir("new"), Dir.exist?("new")]
  end
end

test "a glob that has no descriptor to spare says so, instead of finding nothing" do
  source = <<~RUBY
    Process.setrlimit(:NOFILE, 24)
    files = []
    loop { files << File.open("/dev/null") } rescue Errno::EMFILE
    p((Dir.glob("/de*") rescue $!.class))
    files.pop.close
    p Dir.glob("/de[v]")
  RUBY
  assert_equal %(Errno::EMFILE\n["/dev"]\n), IO.popen([ruby_executable, "-e", source], &:read)
end

test "a base that does not exist has no entries, and causes no warning" do
  with_temp_dir do |folder|
    assert_equal ["[]\n", ""], run_ruby("-w", "-e", "p Dir.glob('*', base: ARGV[0])", "#{folder}/missing").first(2)
  end
end
