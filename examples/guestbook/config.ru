# frozen_string_literal: true

# A guestbook on Sinatra, SQLite and Puma. From this folder:
#
#   ../../build/bin/bundle install
#   ../../build/bin/bundle exec puma --threads 8 --bind tcp://127.0.0.1:9292
require "sinatra/base"
require "sqlite3"

# The entries, in the file that DATABASE names.
module Entries
  PATH = ENV.fetch("DATABASE", "guestbook.sqlite3")

  def self.latest = database.execute("SELECT name, message FROM entries ORDER BY id DESC LIMIT 50")
  def self.count = database.get_first_value("SELECT count(*) FROM entries")
  def self.add(name, message) = database.execute("INSERT INTO entries (name, message) VALUES (?, ?)", [name, message])

  # Puma's threads run at the same time, so each has a connection of its own.
  def self.database
    Thread.current[:database] ||= SQLite3::Database.new(PATH).tap { it.busy_handler_timeout = 10_000 }
  end

  SQLite3::Database.new(PATH) do |setup|
    setup.execute("PRAGMA journal_mode = WAL")
    setup.execute("CREATE TABLE IF NOT EXISTS entries (id INTEGER PRIMARY KEY, name TEXT, message TEXT)")
  end
end

# One page, with a form.
class Guestbook < Sinatra::Base
  set :erb, escape_html: true

  template(:page) { <<~HTML }
    <!DOCTYPE html>
    <title>Guestbook</title>
    <h1>Guestbook</h1>
    <form method="post">
      <label>Name <input name="name" required></label>
      <label>Message <input name="message" required></label>
      <button>Sign</button>
    </form>
    <p>Entries so far: <%= Entries.count %></p>
    <% Entries.latest.each do |name, message| %>
      <p><b><%= name %></b>: <%= message %></p>
    <% end %>
  HTML

  get("/") { erb :page }

  post "/" do
    name, message = params.values_at(:name, :message).map { it.is_a?(String) ? it.scrub.strip : "" }
    halt 422, "Give a name and a message." if name.empty? || message.empty?
    Entries.add(name, message)
    redirect "/"
  end
end

run Guestbook
