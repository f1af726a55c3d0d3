# frozen_string_literal: true

# A web app to pack into one file. From this folder:
#
#   ../../build/bin/bundle install
#   ../../build/bin/shinku --pack main.rb -o notes
#   ./notes -p 4567
require "bundler/setup"
require "sinatra"
require "sqlite3"

def with_database(&) = SQLite3::Database.open("notes.sqlite3", &)

with_database { it.execute("CREATE TABLE IF NOT EXISTS notes (text TEXT)") }

get "/" do
  erb :index, locals: { notes: with_database { it.execute("SELECT text FROM notes").flatten } }
end

post "/" do
  with_database { it.execute("INSERT INTO notes VALUES (?)", [params[:text].to_s.scrub]) }
  redirect "/"
end
