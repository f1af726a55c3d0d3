# frozen_string_literal: true

require_relative "../../test_helper"
require "json"
require "socket"

# The editor's side of the Debug Adapter Protocol.
class Editor
  attr_reader :socket

  def initialize(socket)
    @socket = socket
    @socket.timeout = 60
    @sequence = 0
    @unread = []
  end

  def request(command, **arguments)
    text = JSON.generate({ seq: @sequence += 1, type: "request", command:, arguments: })
    @socket.write("Content-Length: #{text.bytesize}\r\n\r\n#{text}")
    take { _1[:request_seq] == @sequence }
  end

  def ask(...) = request(...).then { _1[:success] ? _1.fetch(:body, {}) : raise(Test::Failure, _1[:message]) }
  def event(name) = take { _1[:event] == name }[:body]
  def stop(reason) = take { _1[:event] == "stopped" && _1[:body][:reason] == reason }
  def top_frame = ask("stackTrace", threadId: 1)[:stackFrames][0].values_at(:name, :line)

  def variables(reference)
    ask("variables", variablesReference: reference)[:variables].to_h { [_1[:name], _1] }
  end

  private

  def take(&)
    until (index = @unread.index(&))
      header = @socket.gets("\r\n\r\n") or raise Test::Failure, "the debugger has gone"
      @unread << JSON.parse(@socket.read(header[/\d+/].to_i), symbolize_names: true)
    end
    @unread.delete_at(index)
  end
end

PROGRAM = <<~RUBY
  def area(sides)
    width, height = sides
    width * height
  end
  first = area([2, 3])
  second = area([4, 5])
  raise "grün" rescue nil
  print first + second
RUBY

# Returns all that the program has printed after its greeting, and its status.
def edit(program = PROGRAM)
  with_temp_dir do |folder|
    File.write("#{folder}/app.rb", program)
    IO.popen([ruby_executable, "--debugger=#{folder}/socket", "#{folder}/app.rb", { err: %i[child out] }]) do |child|
      assert_match "can attach", child.gets
      sleep 0.01 until File.socket?("#{folder}/socket")
      assert_equal 0o600, File.stat("#{folder}/socket").mode & 0o777
      UNIXSocket.open("#{folder}/socket") { yield Editor.new(_1), File.realpath("#{folder}/app.rb") }
      child.read.gsub(/DEBUGGER: .*\n/, "")
    rescue Test::Failure
      Process.kill(:KILL, child.pid)
      raise
    end
  end
end

def configure(editor, **attach)
  assert editor.ask("initialize", adapterID: "ruby")[:supportsConditionalBreakpoints]
  editor.event "initialized"
  editor.ask "attach", **attach
  yield if block_given?
  editor.ask "configurationDone"
end

test "an editor stops at a line, looks around, evaluates and steps" do
  output = edit do |editor, path|
    configure(editor) do
      editor.ask "setBreakpoints", source: { path: }, breakpoints: [{ line: 3, condition: "width == 4" }]
    end
    stop = editor.event("stopped")
    assert_equal "breakpoint", stop[:reason]
    assert_equal [stop[:threadId]], editor.ask("threads")[:threads].map { _1[:id] }
    frames = editor.ask("stackTrace", threadId: stop[:threadId])[:stackFrames]
    places = frames.map { [_1[:name], _1[:line], _1[:source][:path]] }
    assert_equal [["Object#area", 3, path], ["<main>", 6, path]], places

    locals = editor.variables(editor.ask("scopes", frameId: frames[0][:id])[:scopes][0][:variablesReference])
    assert_equal "5", locals["height"][:value]
    assert_equal "[4, 5]", locals["sides"][:value]
    assert_equal "6", editor.ask("evaluate", expression: "first", frameId: frames[1][:id])[:result]
    editor.ask "evaluate", expression: "height = 10", frameId: frames[0][:id]

    2.times { editor.ask("next", threadId: stop[:threadId]) && editor.event("stopped") }
    assert_equal ["<main>", 7], editor.top_frame
    editor.ask "continue"
    editor.event "terminated"
  end
  assert_equal "46", output
end

test "it stops at methods and exceptions, and steps in and out" do
  edit do |editor|
    configure(editor) do
      editor.ask "setFunctionBreakpoints", breakpoints: [{ name: "area" }]
      editor.ask "setExceptionBreakpoints", filters: ["RuntimeError"]
    end
    editor.event "stopped"
    assert_equal "Object#area", editor.top_frame[0]
    editor.ask "setFunctionBreakpoints", breakpoints: []
    lines = %w[stepOut next stepIn].map { editor.ask(_1) && editor.stop("step") && editor.top_frame[1] }
    assert_equal [4, 6, 2], lines
    editor.ask "continue"
    assert editor.stop("exception")
    editor.ask "disconnect"
  end
end

test "a running program can be paused and ended" do
  output = edit("at_exit { print :ended }\nloop do\n  rand\nend\n") do |editor|
    configure(editor, stopOnEntry: true)
    editor.event "stopped"
    2.times { editor.ask("next") && editor.event("stopped") }
    editor.ask "continue"
    sleep 0.2
    editor.ask "pause"
    assert editor.stop("pause")
    editor.ask "terminate"
    editor.event "terminated"
  end
  assert_equal "ended", output
end

test "a file in the socket's place is left alone" do
  with_temp_dir do |folder|
    File.write("#{folder}/notes", "mine")
    _, errors, status = run_ruby("--debugger=#{folder}/notes", "-e", "1")
    assert_equal [1, "mine"], [status.exitstatus, File.read("#{folder}/notes")]
    assert_match "it exists already", errors
  end
end
