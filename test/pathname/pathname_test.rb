# frozen_string_literal: true

require_relative "../test_helper"

test "adding resolves only the dots at the joint" do
  sums = { %w[a b] => "a/b", %w[a/b ../c] => "a/c", %w[a ..] => ".", %w[/ ../a] => "/a", %w[.. ..] => "../..",
           %w[a /b] => "/b", %w[. a/../b] => "a/../b" }
  sums.each { |(left, right), sum| assert_equal Pathname(sum), Pathname(left) / right }
  assert_equal Pathname("/b/c"), Pathname("a").join("/b", Pathname("c"))
end

test "cleanpath keeps what a link could change, if asked" do
  assert_equal %w[b a/../b/], [false, true].map { Pathname("./a//../b/").cleanpath(_1).to_s }
  assert_equal "/é", Pathname("/../é/.").cleanpath.to_s
end

test "relative_path_from climbs to the common folder" do
  assert_equal Pathname("../../b"), Pathname("/a/b").relative_path_from("/a/c/d")
  assert_raises(ArgumentError, /different prefix/) { Pathname("a").relative_path_from("/") }
end

test "a path has parts, an order and no NUL" do
  assert_equal %w[/ /a /a/b.c], Pathname("/a/b.c").descend.map(&:to_s)
  assert_equal %w[a/b a-b], [Pathname("a-b"), Pathname("a/b")].sort.map(&:to_s)
  assert_equal %w[a/b.o aab], [Pathname("a/b.c").sub_ext(".o"), Pathname("ab").sub(/a/) { $& * 2 }].map(&:to_s)
  assert_equal "a.o", Pathname("a.c/").sub_ext(".o").to_s
  assert_raises(ArgumentError) { Pathname("\0") }
end

test "it reaches the file system" do
  require "pathname"
  with_temp_dir do |folder|
    root = Pathname(folder)
    (file = (root / "a/b").mkpath / "c.txt").write("text")
    assert_equal ["text", [file], [root / "a"]], [file.read, root.glob("**/*.txt"), root.children]
    assert_equal 4, root.find.count
    refute (root / "a").rmtree.exist?
  end
end
