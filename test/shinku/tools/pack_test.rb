# frozen_string_literal: true

require_relative "../../test_helper"
require_relative "packing"

TOOL = {
  "main.rb" => <<~'RUBY',
    require "csv"
    require "digest"
    require "json"
    require_relative "lib/words"
    eval(ARGV.pop) if ARGV.first == "eval"
    return unless __FILE__ == $0 && ARGV.first != "eval"

    puts JSON.generate([ARGV, Words.first, Digest::SHA256.hexdigest("")[0, 4], %w[a b].to_csv, DATA.read])
    exit 7
    __END__
    end
  RUBY
  "lib/words.rb" => <<~'RUBY',
    Words = File.readlines("#{__dir__}/../data/wörter.txt", chomp: true)
    def fail_here = nil + 1
  RUBY
  "data/wörter.txt" => "apple\npear\n", "data/empty" => "", "data/template.rb" => "<%= broken %>", ".env" => "SECRET=1"
}.freeze

with_temp_dir do |folder|
  program = "#{folder}/tool"
  evaluated = ->(code, **options) { run_packed(program, "eval", code, env: { "LANG" => "C.UTF-8" }, **options).chomp }

  test "packing shows its progress, and reports libraries and licences" do
    write_files("#{folder}/source", TOOL)
    FileUtils.mkdir_p("#{folder}/build")
    FileUtils.cp_r(%w[bin lib include].map { "#{RbConfig::TOPDIR}/#{_1}" }, "#{folder}/build")
    command = ["#{folder}/build/bin/shinku", "--pack", "source/main.rb", "-o", "tool"]
    report = IO.popen(command, chdir: folder, err: %i[child out], &:read)
    assert_match(/Compiling \d+ files.*template.rb has a syntax error.*Writing \d+ files/m, report)
    assert_match(/glibc 2\.\d+ or later.*libz.so.1: zlib.so.*LGPL-3.0-or-later: GMP/m, report)
    FileUtils.rm_r(["#{folder}/source", "#{folder}/build"])
  end

  test "it runs without its sources and the build, and gets all arguments" do
    assert_equal %([["--help","-e","x y"],"apple","e3b0","a,b\\n","end\\n"]\n),
                 run_packed(program, "--help", "-e", "x y")
    assert_equal 7, $?.exitstatus
  end

  test "its files are a read-only folder, without the hidden ones" do
    { 'Dir.children("/.packed/app").sort' => %w[data lib main.rb],
      'Dir.glob("**/*.{rb,txt}", base: "/.packed/app")' => %w[data/template.rb data/wörter.txt lib/words.rb main.rb],
      'Dir["/.packed/app/*/"]' => %w[/.packed/app/data/ /.packed/app/lib/],
      'Dir.chdir("/.packed/app/data") { [Dir.pwd, Dir["e*"], File.size("wörter.txt"), File.read("empty")] }' =>
        ["/.packed/app/data", ["empty"], 11, ""],
      'Dir.chdir("/.packed/app") { 1 } && Dir["*"]' => [],
      'File.realpath("/.packed/app/lib/../main.rb")' => "/.packed/app/main.rb",
      "%i[file? directory? readable? writable?].map { File.send(_1, $0) }" => [true, false, true, false],
      "File.open($0) { _1.seek(8) && [_1.read(5), _1.size == File.size($0)] }" => ['"csv"', true],
      'File.write($0, "") rescue $!.class' => Errno::EROFS,
      'File.read("/.packed/app/.env") rescue $!.class' => Errno::ENOENT,
      'Dir.mkdir("/.packed/app/new") rescue $!.class' => Errno::EROFS,
      "File.delete($0) rescue $!.class" => Errno::EROFS,
      "TOPLEVEL_BINDING.dup.then { _1.local_variable_set(:added, 1) + _1.eval('added') }" => 2,
      "Dir.children($0) rescue $!.class" => Errno::ENOTDIR }.each do |code, expected|
      assert_equal expected.inspect.b, evaluated["print((#{code}).inspect)"].b, code
    end
  end

  test "errors show its source, and the machine's settings do not reach it" do
    assert_match(%r{/.packed/app/lib/words.rb:2:in 'Object#fail_here'.*def fail_here = nil \+ 1}m,
                 evaluated["fail_here"])
    write_files("#{folder}/other", "json.rb" => "abort 'replaced'")
    assert_equal "true", evaluated["print Gem.path.all?(/packed/)",
                                   env: { "RUBYLIB" => "#{folder}/other", "RUBYOPT" => "-v", "GEM_HOME" => folder }]
  end

  test "a truncated executable says so" do
    File.binwrite("#{folder}/short", File.binread(program, File.size(program) - 1), perm: 0o755)
    assert_match "truncated", run_packed("#{folder}/short")
  end

  test "a failed pack leaves the output as it was" do
    before = File.stat(program).then { [_1.ino, _1.mtime] }
    { { "main.rb" => "def broken(" } => /main.rb:1: syntax error/, { "other.rb" => "" } => /No such file.*main.rb/,
      { "main.rb" => "", "Gemfile" => "gem 'not-installed'" } => /not-installed.*bundle install/m }
      .each do |files, complaint|
      with_temp_dir do |source|
        write_files(source, files)
        _, errors, status = run_ruby("--pack", "#{source}/main.rb", "-o", program)
        assert_match complaint, errors
        assert_equal 1, status.exitstatus
      end
    end
    assert_equal(before, File.stat(program).then { [_1.ino, _1.mtime] })
    assert_equal [], Dir.children(folder).grep(/tmp/)
  end
end

test "a Gemfile's gems come along, with their extensions and groups" do
  with_temp_dir do |folder|
    specification = "Gem::Specification.new('greet', '1.2') { _1.summary = _1.author = 'x'; _1.license = '0BSD' }"
    gemfile = "gem 'greet', path: '../greet'\ngem 'bigdecimal', group: :sums\ngem 'json', require: false"
    write_files(folder, "greet/greet.gemspec" => specification, "greet/lib/greet.rb" => "Greet = :hello",
                        "app/Gemfile" => gemfile, "app/bin/run" => <<~RUBY)
                          require "bundler/setup"
                          Bundler.require
                          p [Greet, defined?(BigDecimal), defined?(JSON), Gem.loaded_specs["greet"].version.to_s]
                          Bundler.require(:sums)
                          gem "bigdecimal", ">= 3"
                          puts BigDecimal("0.1") * 3
                          begin; require "csv"; rescue LoadError; puts "no csv"; end
                        RUBY
    report, errors, = run_ruby("--pack", "app/bin/run", "-o", "run", chdir: folder)
    assert_match "0BSD: greet", report, errors
    FileUtils.rm_r(["#{folder}/app", "#{folder}/greet"])
    assert_equal %([:hello, nil, nil, "1.2"]\n0.3e0\nno csv\n), run_packed("#{folder}/run")
  end
end
