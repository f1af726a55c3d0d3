# gems: sqlite3 2.10.2; debian: none
# frozen_string_literal: true

# A database left open at exit is freed, so SQLite checkpoints it and removes its WAL. The job of this name in ../shared
# leaves the backup open too, and fails on CRuby as well if a collection closes that while its folder is being removed.
require "fileutils"
require "rbconfig"
require "sqlite3"
require "tmpdir"

if ARGV[0]
  DATABASE = SQLite3::Database.new(ARGV[0])
  DATABASE.execute_batch("pragma journal_mode=wal; create table t(x); insert into t values (1)")
  exit
end
Dir.mktmpdir do |folder|
  system(RbConfig.ruby, __FILE__, "#{folder}/a.db")
  p Dir.children(folder).sort
  FileUtils.cp("#{folder}/a.db", "#{folder}/backup.db")
  SQLite3::Database.new("#{folder}/backup.db") { p it.execute("select * from t") }
end
