# frozen_string_literal: true

require_relative "connection"
require_relative "inspection"

module Shinku
  module Debugger
    # The front end for an editor. A thread of its own reads the requests, and passes those about a stop to the thread
    # that has stopped, so that code is evaluated there.
    class Adapter
      CAPABILITIES = {
        supportsConfigurationDoneRequest: true, supportsConditionalBreakpoints: true, supportsFunctionBreakpoints: true,
        supportsEvaluateForHovers: true, supportsTerminateRequest: true,
        exceptionBreakpointFilters: [{ filter: "Exception", label: "Any exception" },
                                     { filter: "RuntimeError", label: "RuntimeError" }]
      }.freeze
      AT_ANY_TIME = {
        "initialize" => :introduce, "launch" => :attach, "attach" => :attach,
        "configurationDone" => :finish_configuring,
        "setBreakpoints" => :replace_line_breakpoints, "setFunctionBreakpoints" => :replace_method_breakpoints,
        "setExceptionBreakpoints" => :replace_catches, "threads" => :threads, "pause" => :pause,
        "disconnect" => :disconnect, "terminate" => :terminate
      }.freeze
      AT_A_STOP = { "stackTrace" => :stack_trace, "scopes" => :scopes, "variables" => :variables,
                    "evaluate" => :evaluate }.freeze
      STEPS = { "continue" => nil, "next" => :next, "stepIn" => :step, "stepOut" => :finish }.freeze
      REASONS = { step: "step", return: "step", pause: "pause" }.freeze

      def initialize(path)
        @connection = Connection.new(path)
        @configured = Queue.new
        @requests = Queue.new
        @groups = Hash.new([].freeze)
        @pid = Process.pid
      end

      def start(session)
        @session = session
        Thread.new { serve }.name = "debugger"
        @configured.pop
        session.stop_soon if @stops_on_entry
      end

      def finish
        @connection.notify("terminated")
        @connection.close
      end

      def attend(_session, stop)
        return if @requests.closed? || Process.pid != @pid

        inspection = Inspection.new(stop)
        @is_stopped = true
        announce(stop)
        while (request = @requests.pop)
          command = request["command"]
          next answer(request) { inspection.send(AT_A_STOP[command], _1) } unless STEPS.key?(command)

          step = nil
          resumed = answer(request) do |arguments|
            step = STEPS[command] && inspection.step(STEPS[command], arguments)
            @is_stopped = false
            { allThreadsContinued: true }
          end
          return step if resumed
        end
      end

      private

      def serve
        Thread.current.thread_variable_set(:debugger, true)
        while !@is_leaving && (request = @connection.receive)
          dispatch(request)
        end
      ensure
        @session.detach
        [@requests, @configured].each(&:close)
      end

      def dispatch(request)
        command = request["command"]
        if AT_ANY_TIME.key?(command)
          answer(request) { send(AT_ANY_TIME[command], _1) }
          @connection.notify("initialized") if command == "initialize"
          Thread.main.raise(SystemExit) if @is_terminating
        elsif !AT_A_STOP.key?(command) && !STEPS.key?(command)
          answer(request) { raise Error, "#{command} is not supported" }
        else
          @is_stopped ? @requests << request : answer(request) { raise Error, "the program is running" }
        end
      end

      # The block gets the arguments and gives the body. Returns whether it succeeded.
      def answer(request)
        @connection.respond(request, success: true, body: yield(request["arguments"] || {}) || {})
        true
      rescue StandardError, ScriptError, SystemStackError => e
        message = e.is_a?(Error) ? e.message : "#{e.class}: #{e.message}"
        @connection.respond(request, success: false, message: message.dup.force_encoding(Encoding::UTF_8).scrub)
        false
      end

      def announce(stop)
        is_exception = stop.breakpoint&.event == :raise
        details = { reason: is_exception ? "exception" : REASONS.fetch(stop.reason, "breakpoint"),
                    text: (Frame.show(stop.value) if is_exception),
                    hitBreakpointIds: stop.breakpoint && [stop.breakpoint.number] }.compact
        @connection.notify("stopped", threadId: Inspection.id_of(stop.thread), allThreadsStopped: true, **details)
      end

      def introduce(_arguments) = CAPABILITIES

      def attach(arguments)
        @stops_on_entry = arguments["stopOnEntry"]
        nil
      end

      def finish_configuring(_arguments) = @configured.close && nil
      def pause(_arguments) = @session.stop_soon

      def disconnect(arguments)
        @is_terminating = arguments["terminateDebuggee"]
        @is_leaving = true
        nil
      end

      def terminate(_arguments) = disconnect({ "terminateDebuggee" => true })

      def threads(_arguments)
        shown = Thread.list - [Thread.current]
        name_of = ->(thread) { thread.name || (thread == Thread.main ? "main" : thread.inspect) }
        { threads: shown.map { { id: Inspection.id_of(_1), name: name_of[_1] } } }
      end

      def replace_line_breakpoints(arguments)
        path = arguments.fetch("source").fetch("path")
        replace(path, arguments["breakpoints"]) { LineBreakpoint.new(path, _1.fetch("line"), condition_of(_1)) }
      end

      def replace_method_breakpoints(arguments)
        replace(:methods, arguments["breakpoints"]) { MethodBreakpoint.new(_1.fetch("name"), condition_of(_1)) }
      end

      def replace_catches(arguments) = replace(:catches, arguments["filters"]) { CatchBreakpoint.new(_1) }
      def condition_of(wanted) = (wanted["condition"] unless wanted["condition"].to_s.strip.empty?)

      # Each request gives the whole of one group.
      def replace(group, wanted)
        @session.remove(@groups[group])
        @groups[group] = []
        results = Array(wanted).map do |each|
          @groups[group] << (breakpoint = @session.add(yield(each)))
          { id: breakpoint.number, verified: true, line: (breakpoint.line if breakpoint.event == :line) }.compact
        rescue Error => e
          { verified: false, message: e.message }
        end
        { breakpoints: results }
      end
    end
  end
end
