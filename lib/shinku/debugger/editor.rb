# frozen_string_literal: true

require "debug/server"
require "debug/server_dap"

module Shinku
  module Debugger
    # What --debugger=PATH adds to the debug gem's side of the Debug Adapter Protocol.
    module Editor
      def self.listen(path)
        raise Error, "can't listen at #{path}: it exists already" if File.exist?(path)

        Shinku.check_writable(path)
        DEBUGGER__::UI_DAP.prepend(self)
        mask = File.umask(0o177)
        DEBUGGER__.open_unix(sock_path: path, nonstop: true)
        sleep 0.001 until File.socket?(path)
      ensure
        File.umask(mask) if mask
      end

      def process_request(request)
        case request["command"]
        when "setFunctionBreakpoints" then replace_method_breakpoints(request)
        when "evaluate"
          request["arguments"]["context"] ||= "repl"
          super
        when "attach", "launch"
          super
          @nonstop = !request.dig("arguments", "stopOnEntry")
        else super
        end
      end

      private

      def replace_method_breakpoints(request)
        DEBUGGER__::SESSION.clear_breakpoints { |_, breakpoint| breakpoint.is_a?(DEBUGGER__::MethodBreakpoint) }
        results = request.dig("arguments", "breakpoints").map do |wanted|
          place = wanted["name"].match?(/[.#]/) ? wanted["name"] : "Object##{wanted["name"]}"
          breakpoint = DEBUGGER__::MethodBreakpoint.new(TOPLEVEL_BINDING, *place.rpartition(/[.#]/),
                                                        cond: wanted["condition"])
          DEBUGGER__::SESSION.add_bp(breakpoint).try_enable(added: true)
          { verified: true }
        end
        DEBUGGER__::Session.activate_method_added_trackers
        send_response(request, breakpoints: results)
      end
    end
  end
end
