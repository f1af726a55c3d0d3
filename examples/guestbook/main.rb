# frozen_string_literal: true

# The guestbook with its server, as a script to pack. It takes Puma's options:
#
#   ../../build/bin/shinku --pack main.rb -o /tmp/guestbook
#   /tmp/guestbook --bind tcp://127.0.0.1:9292
require "bundler/setup"
require "puma/cli"

Puma::CLI.new([*ARGV, "#{__dir__}/config.ru"]).run
