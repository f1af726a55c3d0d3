# frozen_string_literal: true

require_relative "gem_helper"

test "RubyGems loads only for a program that needs it" do
  in_workshop do |shop|
    loaded = ->(code) { shop.run("ruby", "-e", "#{code}; print $\".any? { it.end_with?('/rubygems.rb') }") }
    assert_equal %w[false false true true], ["1", "require 'json'", "Gem", "require 'csv'"].map(&loaded)
  end
end

test "a part of RubyGems can be required first" do
  in_workshop do |shop|
    %w[version specification package].each { assert_equal "1", shop.run("ruby", "-rrubygems/#{it}", "-e", "print 1") }
  end
end

test "gem install builds an extension that has no precompiled form" do
  in_workshop do |shop|
    shop.publish("greeter", Workshop::EXTENSION)
    assert_match "Successfully installed greeter-1.0\n", shop.install("greeter")
    assert_equal "source", shop.run("ruby", "-rgreeter", "-e", "print FORM")
  end
end

test "gem install prefers a precompiled form" do
  in_workshop do |shop|
    ["ruby", RUBY_PLATFORM].each { shop.publish("thruster", { "bin/thrust" => "print #{it.dump}" }, platform: it) }
    shop.install("thruster")
    assert_equal RUBY_PLATFORM, shop.run("#{shop.folder}/home/bin/thrust")
  end
end

test "a newer version of a default gem wins over it" do
  in_workshop do |shop|
    shop.publish("tsort", { "lib/tsort.rb" => "print 'newer'" }, version: "99")
    shop.install("tsort")
    assert_equal "newer", shop.run("ruby", "-e", "require 'tsort'")
  end
end

test "a gem's strscan gives way to the built-in one" do
  in_workshop do |shop|
    shop.publish("strscan", { "lib/strscan.rb" => "raise 'Unknown Ruby'" }, version: "99")
    shop.install("strscan")
    program = "gem 'strscan', '99'; require 'strscan'; print StringScanner.new('ab').getch"
    assert_equal "a", shop.run("ruby", "-e", program)
  end
end

test "an extension that was built for another interface is passed over, with the command that rebuilds it" do
  in_workshop do |shop|
    shop.publish("greeter", Workshop::EXTENSION)
    shop.install("greeter")
    built = Dir.glob("#{shop.folder}/home/extensions/*/*").first
    File.rename(built, built.succ)
    assert_match "gem pristine greeter", shop.run("ruby", "-rgreeter", "-e", "print FORM")
    refute $?.success?
    shop.run("gem", "pristine", "greeter")
    assert_equal "source", shop.run("ruby", "-rgreeter", "-e", "print FORM")
  end
end

test "a corrupt or missing gem fails with its name, and leaves nothing installed" do
  in_workshop do |shop|
    package = shop.publish("victim", { "lib/victim.rb" => "" })
    [-> { File.truncate(package, 700) }, -> { File.delete(package) }].each do |damage|
      damage.call
      FileUtils.rm_rf("#{shop.folder}/home")
      assert_match "victim", shop.install("victim")
      refute $?.success?
      assert_equal [], shop.installed
    end
  end
end

test "RubyGems does not replace itself" do
  in_workshop { assert_match "comes with Shinku", it.run("gem", "update", "--system") }
end

test "the whole works after being moved, to a path with a space too" do
  in_workshop do |shop|
    Dir.mkdir(moved = "#{shop.folder}/new place")
    FileUtils.cp_r(%w[bin lib include].map { "#{BIN}/../#{it}" }, moved)
    env = { "GEM_HOME" => nil }
    shop.publish("greeter", Workshop::EXTENSION)
    shop.run("#{moved}/bin/gem", "install", "--no-document", "--local", "source/gems/greeter-1.0.gem", env:)
    shop.publish("tool", { "bin/tool" => "print RbConfig.ruby" })
    shop.run("#{moved}/bin/gem", "install", "--no-document", "--local", "source/gems/tool-1.0.gem", env:)
    File.rename(moved, moved = "#{shop.folder}/again")
    assert_match moved, shop.run("#{moved}/bin/tool", env:)
    program = "require 'greeter'; require 'bigdecimal'; puts FORM, $\".grep(/\\A\\//).all? { it.start_with?(ARGV[0]) }"
    assert_equal "source\ntrue\n", shop.run("#{moved}/bin/ruby", "-e", program, moved, env:)
    %w[gem bundle irb rake erb rdoc].each { assert_match(/\d\.\d/, shop.run("#{moved}/bin/#{it}", "--version"), it) }
  end
end

test "a program that Bundler installed finds its Ruby after the whole is moved, whatever the PATH" do
  in_workshop do |shop|
    FileUtils.cp_r("#{BIN}/..", prefix = "#{shop.folder}/prefix")
    env = { "GEM_HOME" => nil }
    shop.publish("tool", { "bin/tool" => "print RbConfig.ruby" })
    shop.gemfile("tool")
    assert_match "Bundle complete!", shop.run("#{prefix}/bin/bundle", "install", env:)
    File.rename(prefix, moved = "#{shop.folder}/new place")
    assert_equal "#{moved}/bin/ruby", shop.run("#{moved}/bin/tool", env:)
    assert_equal "#{moved}/bin/ruby", shop.run("#{moved}/bin/bundle", "exec", "#{moved}/bin/tool", env:)
  end
end
