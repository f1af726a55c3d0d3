# frozen_string_literal: true

require_relative "../../test_helper"
require_relative "packing"

with_temp_dir do |root|
  program = nil
  in_working_folder = lambda do |files = {}, &block|
    folder = "#{root}/wörk #{Dir.children(root).size}"
    FileUtils.mkdir(folder)
    write_files(folder, files)
    block.call(folder)
  end
  written = ->(folder) { Dir.glob("**/*", base: folder).select { File.file?("#{folder}/#{_1}") } }

  test "a Rails app starts in its packed folder, and writes nothing by starting" do
    write_files("#{root}/rails", "config/application.rb" => "", "Rakefile" => "task", "db/schema.rb" => "$v = 1",
                                 "app/models/post.rb" => "", "config/initializers/a.rb" => "", "log/old.log" => "",
                                 "public/assets/.manifest.json" => "{}")
    program, = pack_evaluator("#{root}/rails")
    in_working_folder.call do |folder|
      assert_values(program, folder, "Dir.pwd" => "/.packed/app", 'File.read("Rakefile")' => "task",
                                     'File.read("public/assets/.manifest.json")' => "{}",
                                     'Dir["{log,storage,tmp}/**/"]' => %w[log/ storage/ tmp/ tmp/pids/])
      assert_equal [], Dir.children(folder)
    end
  end

  test "what it writes lands in the working folder, and is read back" do
    in_working_folder.call do |folder|
      assert_values(program, folder,
                    'File.write("/.packed/app/log/ä b.log", "one")' => 3,
                    'File.open("log/ä b.log", "a") { _1 << "2" } && File.read("/.packed/app/log/ä b.log")' => "one2",
                    'require "fileutils"; FileUtils.mkdir_p("/.packed/app/tmp/cache/x") && Dir["tmp/**/*"]' =>
                      %w[tmp/cache tmp/cache/x tmp/pids],
                    'File.write("tmp/new", "") + File.rename("/.packed/app/tmp/new", "/.packed/app/storage/db")' => 0,
                    'Dir.glob("*/d*", base: "/.packed/app")' => ["storage/db"],
                    'File.chmod(0o600, "/.packed/app/storage/db") && File.stat("storage/db").mode' => 0o100600,
                    'File.utime(5, 5, "/.packed/app/storage/db") && File.mtime("storage/db").to_i' => 5,
                    'File.symlink("db", "/.packed/app/storage/l") && File.realpath("storage/l")' =>
                      "/.packed/app/storage/db",
                    'File.delete("/.packed/app/storage/l") && Dir.children("/.packed/app/storage")' => ["db"],
                    'File.write("top", "") && Dir.children(".").grep(/\At/)' => %w[tmp top],
                    'require "socket"; UNIXServer.new("/.packed/app/tmp/pids/s") && File.socket?("tmp/pids/s")' => true,
                    'File.write("log/no/such", "")' => Errno::ENOENT, 'Dir.mkdir("log")' => Errno::EEXIST,
                    'File.writable?("public")' => true, 'File.directory?("../wörk 1")' => true)
      assert_equal ["log/ä b.log", "storage/db", "top"], written[folder]
    end
  end

  test "a dump of the schema replaces the packed one" do
    in_working_folder.call do |folder|
      assert_values(program, folder, 'load "db/schema.rb"; $v' => 1,
                                     'File.write("db/schema.rb", " + 1", mode: "a"); load "db/schema.rb"; $v' => 2,
                                     'File.write("db/schema.rb", "$v = 3"); require "./db/schema"; $v' => 3,
                                     'File.delete("db/schema.rb"); load "db/schema.rb"; $v' => 1,
                                     'File.delete("db/schema.rb")' => Errno::EROFS)
    end
  end

  test "the working folder supplies keys and scripts, but never the app's code" do
    files = { "config/master.key" => "key", "Rakefile" => "other", "app/models/user.rb" => "",
              "config/initializers/b.rb" => "", "job.rb" => "require_relative 'db/schema'" }
    in_working_folder.call(files) do |folder|
      assert_values(program, folder, 'File.read("/.packed/app/config/master.key")' => "key",
                                     'load "job.rb"; $v' => 1, 'File.read("Rakefile")' => "task",
                                     'Dir["{app,config}/*/*.rb"]' => %w[app/models/post.rb config/initializers/a.rb],
                                     'File.write("Rakefile", "")' => Errno::EROFS,
                                     'File.write("app/models/new.rb", "")' => Errno::EROFS)
      assert_equal "other", File.read("#{folder}/Rakefile")
    end
  end

  test "other programs get what it has written" do
    in_working_folder.call do |folder|
      assert_values(program, folder,
                    "`echo a > log/x; echo b > '/.packed/app/tmp/y z'; cat /.packed/app/log/x`" => "a\n",
                    'IO.popen(["cat", "/.packed/app/tmp/y z"], &:read)' => "b\n",
                    'spawn("./Rakefile", chdir: "/")' => Errno::ENOENT,
                    'IO.popen(["cat", "x"], chdir: "/.packed/app/log", &:read)' => "a\n",
                    %q(IO.popen([RbConfig.ruby, "-e", "print Dir.pwd, File.read('log/x')"], &:read)) =>
                      "/.packed/appa\n",
                    %q(`cd /; #{RbConfig.ruby} -e 'print Dir.pwd, File.read("/.packed/app/log/x")'`) => "/a\n")
    end
  end

  test "--pack-writable does the same for a folder of any program" do
    write_files("#{root}/tool", "data/seed.txt" => "seed", "data/code.rb" => "", "lib/a.rb" => "")
    program, = pack_evaluator("#{root}/tool", "--pack-writable=data", "--pack-writable=out/ä b/")
    in_working_folder.call("lib/b.rb" => "") do |folder|
      assert_values(program, folder, "Dir.pwd" => folder, 'Dir.children("/.packed/app/lib")' => ["a.rb"],
                                     'File.write("/.packed/app/data/seed.txt", "!", 4)' => 1,
                                     'File.write("/.packed/app/out/ä b/c", "")' => 0,
                                     'File.write("/.packed/app/data/code.rb", "")' => Errno::EROFS,
                                     'File.write("/.packed/app/new", "")' => Errno::EROFS)
      assert_equal ["data/seed.txt", "lib/b.rb", "out/ä b/c"], written[folder]
      assert_equal "seed!", File.read("#{folder}/data/seed.txt")
    end
  end

  test "--pack-writable needs a folder of the program's" do
    write_files("#{root}/bad", "main.rb" => "")
    { "=../x" => "is not in", "=main.rb" => "is a file", "=main.rb/x" => "must be a folder", "" => "needs a folder" }
      .each do |value, complaint|
      _, errors, status = run_ruby("--pack", "main.rb", "--pack-writable#{value}", chdir: "#{root}/bad")
      assert_match complaint, errors
      assert_equal [1, ["main.rb"]], [status.exitstatus, Dir.children("#{root}/bad")]
    end
  end
end
