# frozen_string_literal: true

require_relative "gem_helper"

def lockfile_of_cruby(shop) = <<~LOCK
  GEM
    remote: #{shop.source}/
    specs:
      greeter (1.0-#{RUBY_PLATFORM})

  PLATFORMS
    #{RUBY_PLATFORM}

  DEPENDENCIES
    greeter

  BUNDLED WITH
    4.0.16
LOCK

test "bundle install takes the precompiled form, and -G sets the bundle up" do
  in_workshop do |shop|
    shop.publish_greeter
    shop.gemfile("greeter")
    assert_match "Bundle complete!", shop.run("bundle", "install")
    env = { "PATH" => "#{BIN}:#{ENV.fetch("PATH")}" }
    assert_equal "precompiled", shop.run("bundle", "exec", "ruby", "-rgreeter", "-e", "print FORM", env:)
    assert_equal "precompiled", shop.run("ruby", "-G", "-rgreeter", "-e", "print FORM")
    assert_match "cannot load such file -- csv", shop.run("ruby", "-G", "-e", "require 'csv'")
  end
end

test "CRuby's frozen lockfile installs from vendor/cache, stays as it is, and boots without the gem server" do
  in_workshop do |shop|
    shop.publish_greeter
    shop.gemfile("greeter")
    shop.write({ "Gemfile.lock" => lockfile_of_cruby(shop) })
    FileUtils.mkdir_p("#{shop.folder}/vendor")
    File.rename("#{shop.folder}/source/gems", "#{shop.folder}/vendor/cache")
    FileUtils.rm_r("#{shop.folder}/source")
    env = { "BUNDLE_FROZEN" => "true" }
    assert_match "Bundle complete!", shop.run("bundle", "install", "--local", env:)
    assert_equal "precompiled", shop.run("ruby", "-G", "-rgreeter", "-e", "print FORM", env:)
    assert_equal lockfile_of_cruby(shop), File.read("#{shop.folder}/Gemfile.lock")
  end
end

test "gems for the platforms :mri and :ruby are both installed" do
  in_workshop do |shop|
    %w[mri ruby].each { shop.publish("for_#{it}", { "lib/for_#{it}.rb" => "" }) }
    shop.write({ "Gemfile" => "source #{shop.source.dump}\n%i[mri ruby].each { gem \"for_\#{it}\", platforms: it }\n" })
    shop.run("bundle", "install")
    assert_equal %w[for_mri-1.0 for_ruby-1.0], shop.installed.sort
  end
end

test "under Bundler, a former default gem is named with its remedy" do
  in_workshop do |shop|
    shop.gemfile
    printed = shop.run("ruby", "-G", "-e",
                       "%w[benchmark drb/drb absent].each { begin; require it; rescue LoadError; end }")
    assert_equal <<~TEXT, printed
      -e:1: warning: benchmark used to be loaded from the standard library, but is not part of the default gems since Ruby 4.0.0.
      You can add benchmark to your Gemfile or gemspec to fix this error.
      -e:1: warning: drb/drb is found in drb, which is not part of the default gems since Ruby 3.4.0.
      You can add drb to your Gemfile or gemspec to fix this error.
    TEXT
  end
end

test "a Gemfile's thread can require while `bundle exec` sets the bundle up" do
  in_workshop do |shop|
    shop.write({ "Gemfile" => "Thread.new { require 'digest' }.join(20) or abort 'stuck'\ngem 'rake'\n" })
    assert_equal "ok", shop.run("bundle", "exec", "#{BIN}/ruby", "-rrake", "-e", "print :ok")
  end
end

test "-G names a gem that is not installed" do
  in_workshop do |shop|
    shop.gemfile("absent")
    assert_match(/Could not find gem 'absent'/, shop.run("ruby", "-G", "-e", "print 1"))
    refute $?.success?
  end
end
