# frozen_string_literal: true

require "pty"
require "io/console"

# A program at a pseudo-terminal, as a person sees it.
class Terminal
  PATIENCE = 60
  ESCAPE = /\e\[[\d;?]*[a-zA-Z]/
  CURSOR_QUESTION = "\e[6n"

  # All that the program has written, with its escape sequences.
  attr_reader :transcript

  # Its home is the folder, so that it neither reads nor writes the user's own files.
  def self.open(folder, *command)
    terminal = new(folder, command)
    yield terminal
  ensure
    terminal&.close
  end

  def initialize(folder, command)
    @master, slave = PTY.open
    @master.winsize = [40, 160]
    path = slave.path
    env = { "HOME" => folder, "TERM" => "xterm", "LANG" => "C.UTF-8", "XDG_CONFIG_HOME" => nil, "NO_COLOR" => nil }
    @child = fork do
      Process.setsid
      device = File.open(path, "r+") # The first that a session's leader opens becomes its own.
      exec(env, *command, chdir: folder, in: device, out: device, err: device)
    end
    slave.close
    @transcript = +""
    @seen = 0
  end

  def type(keys) = @master.write(keys)

  # Returns the plain text from the last match up to this one.
  def await(pattern)
    pattern = Regexp.union(pattern)
    until (found = pattern.match(text, @seen))
      read_more or raise Test::Failure, "expected #{pattern.inspect} after #{text[@seen..].inspect}"
    end
    text[@seen...(@seen = found.end(0))]
  end

  def exit_status
    nil while read_more
    Process.wait2(@child).tap { @child = nil }.last.exitstatus
  end

  def close
    Process.kill(:KILL, @child) && Process.wait(@child) if @child
    @master.close
  end

  private

  def text = @transcript.scrub.gsub(ESCAPE, "").delete("\r")

  def read_more
    return unless @master.wait_readable(PATIENCE)

    written = @master.readpartial(4096).force_encoding(Encoding::UTF_8)
    written.b.scan(CURSOR_QUESTION) { type "\e[1;1R" }
    @transcript << written
  rescue Errno::EIO
    nil
  end
end
