# frozen_string_literal: true

require_relative "../test_helper"

PADDING = "# #{"Short files are not cached. " * 8}\n".freeze

# A folder with sources, and a cache that starts out absent.
class Site
  attr_reader :folder, :cache

  def initialize(folder)
    @folder = folder
    @cache = "#{folder}/home/cache"
  end

  def write(name, code) = File.write("#{folder}/#{name}", "#{code}\n#{PADDING}")
  def entries = Dir.glob("#{cache}/*")
  def identities = entries.map { File.stat(_1).ino }
end

def with_site(code = "puts 'one'")
  with_temp_dir do |folder|
    site = Site.new(folder)
    site.write("a.rb", code)
    yield site
  end
end

# All that the program prints.
def run_in(site, *options, code: "require './a'", env: {})
  env = { "SHINKU_CACHE_DIR" => site.cache, **env }
  output, errors, status = run_ruby(*options, "-e", code, chdir: site.folder, env:)
  assert status.success?, "#{status}: #{errors}"
  output + errors
end

test "the second run uses what the first has stored, in a private folder" do
  with_site do |site|
    assert_equal "one\n", run_in(site)
    stored = site.identities
    assert_equal 1, stored.size
    assert_equal [0o700, 0o600], [site.cache, *site.entries].map { File.stat(_1).mode & 0o777 }
    assert_equal "one\n", run_in(site)
    assert_equal stored, site.identities
  end
end

test "the default folder follows XDG_CACHE_HOME, then HOME" do
  with_site do |site|
    run_in(site, env: { "SHINKU_CACHE_DIR" => nil, "XDG_CACHE_HOME" => "#{site.folder}/x" })
    run_in(site, env: { "SHINKU_CACHE_DIR" => nil, "XDG_CACHE_HOME" => nil, "HOME" => site.folder })
    assert_equal [1, 1], %w[x .cache].map { Dir.children("#{site.folder}/#{_1}/shinku/bytecode").size }
  end
end

test "an edit is seen, though the size and the time stay the same" do
  with_site do |site|
    run_in(site)
    time = File.mtime("#{site.folder}/a.rb")
    site.write("a.rb", "puts 'two'")
    File.utime(time, time, "#{site.folder}/a.rb")
    assert_equal "two\n", run_in(site)
    assert_equal 1, site.entries.size
  end
end

test "the path and the options are part of the key" do
  with_site("p File.basename(__FILE__), ''.frozen?") do |site|
    File.write("#{site.folder}/b.rb", File.read("#{site.folder}/a.rb"))
    2.times do
      assert_equal %("a.rb"\nfalse\n"b.rb"\nfalse\n), run_in(site, code: "require './a'; load './b.rb'")
      assert_equal %("a.rb"\ntrue\n), run_in(site, "--enable=frozen-string-literal")
    end
  end
end

test "warnings, errors, backtraces and coverage are the same from the cache" do
  with_site("def f = (unused = 1; raise('é'))\np({ a: 1, a: 2 })") do |site|
    site.write("bad.rb", "def")
    code = "require './a'; begin; f; rescue => e; puts e.full_message; end; load 'bad.rb'"
    code = "begin; #{code}; rescue SyntaxError => e; puts e.message; end"
    expected = [[], ["-w"]].map { run_in(site, "--disable=cache", *_1, code:) }
    assert_match "unused variable", expected.last
    2.times { assert_equal expected, [[], ["-w"]].map { run_in(site, *_1, code:) } }
    covered = "require 'coverage'; Coverage.start; require './a'; p Coverage.result.values[0].first(2)"
    assert_match "[1, 1]", run_in(site, code: covered)
  end
end

test "a damaged or foreign entry is replaced" do
  with_site do |site|
    site.write("b.rb", "puts 'two'")
    run_in(site, code: "require './b'")
    foreign = File.binread(site.entries.first).tap { File.unlink(*site.entries) }
    run_in(site)
    entry = site.entries.first
    good = File.binread(entry)
    flipped = [0, good.index("one"), good.size - 1].map { |at| good.dup.tap { _1.setbyte(at, _1.getbyte(at) ^ 1) } }
    ["", good[0, 7], good[0, good.size / 2], good.chop, "#{good}\0", "\0" * good.size, foreign, *flipped].each do |bad|
      File.binwrite(entry, bad)
      assert_equal "one\n", run_in(site)
      assert_equal good.size, File.size(entry)
      refute File.binread(entry) == bad
    end
  end
end

test "an entry that is no plain file is passed over" do
  with_site do |site|
    run_in(site)
    entry = site.entries.first
    makers = [-> { File.mkfifo(entry) }, -> { File.symlink("#{site.folder}/a.rb", entry) }, -> { Dir.mkdir(entry) }]
    makers.each do |make|
      File.unlink(entry)
      make.call
      assert_equal "one\n", run_in(site)
      assert_equal [entry], site.entries
    end
    assert_match "puts 'one'", File.read("#{site.folder}/a.rb")
  end
end

test "what others can write to is not trusted" do
  with_site do |site|
    run_in(site)
    File.chmod(0o666, *site.entries)
    run_in(site)
    assert_equal 0o600, File.stat(*site.entries).mode & 0o777
    File.unlink(*site.entries)
    File.chmod(0o777, site.cache)
    assert_equal ["one\n", []], [run_in(site), site.entries]
  end
end

test "a cache that cannot be written changes nothing" do
  with_site do |site|
    assert_equal "one\n", run_in(site, env: { "SHINKU_CACHE_DIR" => "#{site.folder}/a.rb/cache" })
    assert_equal "one\n", run_in(site, code: "Process.setrlimit(:FSIZE, 100); require './a'")
    assert_equal [], site.entries
    File.chmod(0o500, site.cache)
    assert_equal "one\n", run_in(site)
    File.chmod(0o700, site.cache)
  end
end

# A file system of one page, in a mount namespace of the test's own. Not every system allows one.
if system("unshare", "--map-root-user", "--mount", "mount", "-t", "tmpfs", "none", "/tmp", err: File::NULL)
  test "a full disk changes nothing, and no part of an entry is left" do
    with_site("puts '#{"x" * 20_000}'.size") do |site|
      Dir.mkdir(small = "#{site.folder}/small")
      script = 'mount -t tmpfs -o size=4k,mode=700 none "$SHINKU_CACHE_DIR" && "$@" && "$@" && ls "$SHINKU_CACHE_DIR"'
      command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", ruby_executable, "-r./a", "-e", ""]
      assert_equal "20000\n" * 2, IO.popen({ "SHINKU_CACHE_DIR" => small }, command, chdir: site.folder, &:read)
    end
  end
end

test "many processes can fill it at once" do
  with_site do |site|
    30.times { site.write("#{_1}.rb", "$sum += #{_1}") }
    code = "8.times { fork { 3.times { $sum = 0; 30.times { |n| load %(./\#{n}.rb) }; print %(\#{$sum} ) } } }; " \
           "Process.waitall"
    assert_equal "435 " * 24, run_in(site, code:)
    assert_equal 30, site.entries.size
  end
end

test "it keeps to its limit, and leaves other files alone" do
  with_site do |site|
    run_in(site)
    File.write("#{site.cache}/notes", "mine")
    File.utime(0, 0, *(old = site.entries))
    40.times { site.write("#{_1}.rb", "$text = '#{"x" * 60_000}'") }
    run_in(site, code: "40.times { load %(./\#{_1}.rb) }", env: { "SHINKU_CACHE_MB" => "1" })
    assert site.entries.sum { File.size(_1) }.between?(2**19, 2**20)
    assert_equal ["#{site.cache}/notes"], site.entries & old
  end
end

test "it can be turned off" do
  with_site do |site|
    assert_equal "one\n", run_in(site, "--disable=cache")
    assert_equal "one\n", run_in(site, env: { "RUBYOPT" => "--disable-cache" })
    assert_equal "one\n", run_in(site, env: { "SHINKU_CACHE_MB" => "0" })
    refute File.exist?(site.cache)
  end
end
