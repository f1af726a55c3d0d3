# frozen_string_literal: true

require_relative "../test_helper"

# Two folders that look like those of gems installed long ago, at the front of the load path.
def with_gem_folders
  saved = $LOAD_PATH.dup
  with_temp_dir do |root|
    folders = %w[gems gems/first gems/second].map { "#{File.realpath(root)}/#{_1}" }.each { Dir.mkdir(_1) }.drop(1)
    folders.each { File.utime(0, 0, _1) }
    $LOAD_PATH.unshift(*folders)
    yield root, *folders
  end
ensure
  $LOAD_PATH.replace(saved)
end

def resolve(feature) = $LOAD_PATH.resolve_feature_path(feature)&.last

test "a file is found as soon as it exists, and no longer once it is gone" do
  with_gem_folders do |_, first, second|
    assert_nil resolve("late")
    File.write("#{second}/late.rb", "")
    assert_equal "#{second}/late.rb", resolve("late")
    File.rename("#{second}/late.rb", "#{first}/late.rb")
    assert_equal "#{first}/late.rb", resolve("late")
    File.unlink("#{first}/late.rb")
    assert_nil resolve("late")
  end
end

test "the order of the load path decides, whenever it changes" do
  with_gem_folders do |_, first, second|
    [first, second].each do |folder|
      Dir.mkdir("#{folder}/é")
      File.write("#{folder}/é/part.rb", "")
      File.utime(0, 0, folder)
    end
    assert_equal "#{first}/é/part.rb", resolve("é/part")
    $LOAD_PATH.unshift($LOAD_PATH.delete(second))
    assert_equal "#{second}/é/part.rb", resolve("é/part")
  end
end

test "a new file in a program's own folder hides a gem's" do
  with_gem_folders do |root, first, _|
    File.write("#{first}/hidden.rb", "")
    File.utime(0, 0, root, first)
    $LOAD_PATH.unshift(root)
    assert_equal "#{first}/hidden.rb", resolve("hidden")
    File.write("#{root}/hidden.rb", "")
    assert_equal "#{File.realpath(root)}/hidden.rb", resolve("hidden")
  end
end

test "a link is followed anew when the load path changes" do
  with_gem_folders do |root, first, second|
    [first, second].each { File.write("#{it}/released.rb", "") }
    File.symlink(first, link = "#{root}/gems/current")
    $LOAD_PATH.unshift(link)
    assert_equal "#{first}/released.rb", resolve("released")
    File.unlink(link)
    File.symlink(second, link)
    $LOAD_PATH << root
    assert_equal "#{second}/released.rb", resolve("released")
  end
end

test "a new file in a folder that has long been searched hides one further down" do
  with_gem_folders do |_, first, second|
    File.write("#{second}/shadowed.rb", "")
    sleep 4.1 # Until its times can be trusted.
    assert_equal ["#{second}/shadowed.rb"], Array.new(100) { resolve("shadowed") }.uniq
    File.write("#{first}/shadowed.rb", "")
    File.utime(0, 0, first)
    assert_equal "#{first}/shadowed.rb", resolve("shadowed")
  end
end

test "a relative folder follows the current one" do
  with_gem_folders do |_, *folders|
    $LOAD_PATH.unshift("here")
    folders.each do |folder|
      Dir.mkdir("#{folder}/here")
      File.write("#{folder}/here/near.rb", "")
      Dir.chdir(folder) { assert_equal "#{folder}/here/near.rb", resolve("near") }
    end
  end
end

test "copies of the two Arrays share nothing with the loader" do
  with_gem_folders do |_, first, _|
    File.write("#{first}/after_copies.rb", "")
    resolve("absent")
    [$LOAD_PATH, $LOADED_FEATURES].each { Ractor.make_shareable(_1.dup) }
    assert require("after_copies")
  end
end

test "what `make install` puts into the site's folders can be required" do
  assert_equal [], RbConfig::CONFIG.values_at("sitelibdir", "sitearchdir", "vendorlibdir") - $LOAD_PATH
end
