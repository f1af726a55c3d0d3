# frozen_string_literal: true

require_relative "../../test_helper"
require "fileutils"

# Yields a function that gives what --pack-list prints, as paths and as the explanation.
def with_app(files)
  with_temp_dir do |root|
    folder = "#{root}/my äpp"
    { "main.rb" => "", **files }.each do |name, text|
      FileUtils.mkdir_p(File.dirname("#{folder}/#{name}"))
      File.write("#{folder}/#{name}", text)
    end
    list = lambda do |*options|
      output, errors, status = run_ruby("--pack-list", *options, "main.rb", chdir: folder)
      assert status.success?, errors
      [output.force_encoding("UTF-8").lines(chomp: true) - ["main.rb"], errors.force_encoding("UTF-8")]
    end
    yield list, folder
  end
end

test "keys, private files and links out of the folder are left out, and named" do
  files = { "config/master.key" => "1", "tls.pem" => "-----BEGIN EC PRIVATE KEY-----\n", "mine/notes" => "",
            "ca.pem" => "-----BEGIN CERTIFICATE-----\n", "token" => "", "../outside/secret" => "", "data/wört" => "" }
  with_app(files) do |list, folder|
    File.chmod(0o600, "#{folder}/token")
    File.chmod(0o700, "#{folder}/mine")
    { "away" => "../outside", "far" => "../outside/secret", "alias" => "config/master.key", "near" => "data",
      "broken" => "nothing", "data/up" => ".." }.each { |link, target| File.symlink(target, "#{folder}/#{link}") }
    paths, explanation = list.call
    assert_equal %w[ca.pem data/wört near/wört], paths
    assert_match "a key: alias, config/master.key, tls.pem\n", explanation
    assert_match "a link out of the folder: away/, far\n", explanation
    assert_match "readable only by its owner: mine/, token\n", explanation
    assert_equal %w[alias away/secret config/master.key token],
                 list.call("--pack-include=*.key", "--pack-include={away,token}").first - paths
    assert_equal paths, list.call("--pack-include=config").first
  end
end

test "what .gitignore names is left out, in a checkout or not" do
  files = { ".gitignore" => "\uFEFF*.db\r\n/out/\r\n!kept.db\r\n", "a.db" => "", "kept.db" => "", "out/x" => "",
            "lib/out/x" => "", "lib/.gitignore" => "draft*", "lib/draft 1" => "", ":(odd" => "", "outer" => "" }
  with_app(files) do |list, folder|
    assert_equal [":(odd", "kept.db", "lib/out/x", "outer"], list.call.first
    assert system("git", "init", "--quiet", File.dirname(folder))
    File.write("#{folder}/../.gitignore", "outer")
    assert_equal [":(odd", "kept.db", "lib/out/x"], list.call.first
    File.write("#{folder}/../.gitignore", "*")
    assert_equal [":(odd", "kept.db", "lib/out/x", "outer"], list.call.first
  end
end

test "so is what .dockerignore names" do
  files = %w[a.md lib/b.md lib/c.tmp docs/old docs/new/page spec/x].to_h { [it, ""] }
  with_app(files.merge(".dockerignore" => "# notes\n*.md\n**/*.tmp\n/docs\n!docs/new\n./spec/\n")) do |list|
    assert_equal %w[docs/new/page lib/b.md], list.call.first
  end
end

test "a Rails app's logs and databases are left out, with no file that says so" do
  files = %w[config/application.rb log/development.log storage/a.sqlite3 db/b.sqlite3-wal tmp/local_secret.txt]
  with_app(files.to_h { [it, ""] }) { |list| assert_equal %w[config/application.rb], list.call.first }
end

test "globs bring built files in and leave others out, and listing writes nothing" do
  files = %w[public/assets/a.js public/assets/.manifest.json public/assets/a.map public/junk].to_h { [it, ""] }
  with_app(files.merge(".gitignore" => "public")) do |list, folder|
    %w[public/assets ./public/assets/ public/assets/** assets].each do |glob|
      assert_equal %w[public/assets/.manifest.json public/assets/a.js],
                   list.call("--pack-include=#{glob}", "--pack-exclude=*.map").first
    end
    assert_equal %w[.gitignore main.rb public], Dir.children(folder).sort
  end
end

test "a gem from a path follows the same rules, and the executable holds none of it" do
  specification = "Gem::Specification.new('own', '1') { _1.summary = _1.author = 'x' }"
  secret = "f00d" * 8
  with_app("Gemfile" => "gem 'own', path: '../own'", "../own/own.gemspec" => specification, "master.key" => secret,
           "../own/lib/own.rb" => "", "../own/lib/signing.key" => secret) do |_, folder|
    report, errors, = run_ruby("--pack", "main.rb", "--pack-exclude=Gemfile.lock", "-o", "../app", chdir: folder)
    assert_match(%r{a key: .*/own/lib/signing.key, master.key}, report, errors)
    refute File.binread("#{folder}/../app").include?(secret)
  end
end
