# frozen_string_literal: true

module Shinku
  module Debugger
    # What can be typed at one stop. A command that lets the program go on throws :resume with its Step.
    class Commands
      CONDITION = /(?:\s+if:?\s+(.+))?/
      # Each is its pattern, the method that gets the pattern's groups, its usage and what it does.
      TABLE = [
        [/s(?:tep)?/, :step, "s[tep]", "Run to the next line, entering calls"],
        [/n(?:ext)?/, :step_over, "n[ext]", "Run to the next line of this frame"],
        [/fin(?:ish)?/, :step_out, "fin[ish]", "Run to the end of this frame"],
        [/c(?:ont(?:inue)?)?/, :continue, "c[ontinue]", "Run on"],
        [/b(?:reak)?|i(?:nfo)?\s+b(?:reakpoints)?/, :list_breakpoints, "b[reak]", "List the breakpoints"],
        [%r{b(?:reak)?\s+([\w.~/:]{2}\S*|\w)#{CONDITION}}, :add_breakpoint, "b[reak] PLACE [if: CODE]",
         "Stop at LINE, FILE:LINE, Class#method or Class.method"],
        [/catch\s+([\w:]+)#{CONDITION}/, :add_catch, "catch CLASS [if: CODE]", "Stop where such an error is raised"],
        [/del(?:ete)?(?:\s+#?(\d+))?/, :delete, "del[ete] [N]", "Remove a breakpoint, or all of them"],
        [/(?:bt|backtrace|where)(?:\s+(\d+))?/, :backtrace, "bt, backtrace [N]", "List the frames"],
        [/f(?:rame)?(?:\s+(\d+))?/, :choose_frame, "f[rame] [N]", "Show this frame, or go to another"],
        [/up(?:\s+(\d+))?/, :up, "up [N]", "Go to the caller"],
        [/down(?:\s+(\d+))?/, :down, "down [N]", "Go back to the callee"],
        [/l(?:ist)?/, :list, "l[ist]", "Show the source; again for more"],
        [/locals|i(?:nfo)?(?:\s+l(?:ocals)?)?/, :locals, "locals, i[nfo]", "Show self and the local variables"],
        [/i(?:nfo)?\s+i(?:vars)?/, :ivars, "i[nfo] i[vars]", "Show the instance variables"],
        [/th(?:reads?)?|i(?:nfo)?\s+th(?:reads)?/, :threads, "th[reads]", "List the threads"],
        [/th(?:read)?\s+(\d+)/, :choose_thread, "th[read] N", "Look at another thread"],
        [/(?:p|eval)\s+(.+)/, :evaluate, "p CODE", "Evaluate in this frame, as does any line that is no command"],
        [/pp\s+(.+)/, :pretty_print_value, "pp CODE", "The same, pretty-printed"],
        [/q(?:uit)?!?/, :quit, "q[uit]", "End the program"],
        [/h(?:elp)?/, :help, "h[elp]", "Show this. An empty line repeats step, next, finish, continue or list"]
      ].map { |pattern, *rest| [/\A(?:#{pattern})\z/, *rest] }.freeze
      REPEATABLE = Regexp.union(TABLE.filter_map { _1 if %i[step step_over step_out continue list].include?(_2) })
      LISTED_LINES = 10

      def initialize(session, stop, console)
        @session = session
        @stop = stop
        @console = console
        @threads = Thread.list
        @frames_by_thread = Hash.new { |known, thread| known[thread] = Frame.of(thread) }
        @thread = stop.thread
        @index = 0
      end

      def announce
        show_frame
        say "Stopped by ##{@stop.breakpoint.number}  #{@stop.breakpoint}" if @stop.breakpoint
        say "Raised #{Frame.show(@stop.value)}" if @stop.breakpoint&.event == :raise
        say "Returns #{Frame.show(@stop.value)}" if @stop.reason == :return
      end

      def run(line)
        pattern, action = TABLE.find { _1.first.match?(line) }
        pattern ? send(action, *pattern.match(line).captures) : evaluate(line)
      end

      def detach
        @session.detach
        continue
      end

      private

      def say(*lines) = @console.puts(*lines)
      def frames = @frames_by_thread[@thread]
      def frame = frames[@index] || raise(Error, "this thread is in no Ruby code")
      def marker(is_current) = is_current ? "=>" : "  "

      def resume(kind) = throw(:resume, Session::Step.new(kind, @thread, frame))
      def step = resume(:step)
      def step_over = resume(:next)
      def continue = throw(:resume, nil)

      # A frame that is returning has ended already.
      def step_out
        @index += 1 if @stop.reason == :return && @thread == @stop.thread && @index.zero? && frames[1]
        resume(:finish)
      end

      def quit
        @session.detach
        Thread.main.raise(SystemExit) unless Thread.current == Thread.main
        exit
      end

      def list_breakpoints
        say(@session.breakpoints.empty? ? "No breakpoints" : @session.breakpoints.map { "##{_1.number}  #{_1}" })
      end

      def add_breakpoint(place, condition)
        path, line = place.match(/\A(?:(.+):)?(\d+)\z/)&.captures
        return add(MethodBreakpoint.new(place, condition)) unless line

        add(LineBreakpoint.new(path || Source.real_path(frame.path), line.to_i, condition))
      end

      def add_catch(class_name, condition) = add(CatchBreakpoint.new(class_name, condition))
      def add(breakpoint) = say("##{@session.add(breakpoint).number}  #{breakpoint}")

      def delete(number)
        chosen = @session.breakpoints.select { number.nil? || _1.number == number.to_i }
        raise Error, "there is no breakpoint ##{number}" if number && chosen.empty?

        @session.remove(chosen)
        chosen.each { say "Deleted ##{_1.number}  #{_1}" }
      end

      def backtrace(count) = say(frames.each_index.first(count&.to_i || frames.size).map { frame_line(_1) })
      def frame_line(index) = "#{marker(index == @index)}##{index}  #{frames[index]}"
      def up(count) = choose_frame(@index + (count || 1).to_i)
      def down(count) = choose_frame(@index - (count || 1).to_i)

      def choose_frame(index)
        index = (index || @index).to_i
        raise Error, "there is no frame ##{index}" unless index.between?(0, frames.size - 1)

        @index = index
        show_frame
      end

      def show_frame
        return if frames.empty?

        @listed_until = [frame.line - (LISTED_LINES / 2), 0].max
        list if Source.lines(frame.path).any?
        say frame_line(@index)
      end

      def list
        lines = Source.lines(frame.path)
        numbers = (@listed_until + 1)..[@listed_until + LISTED_LINES, lines.size].min
        return say("No more source in #{frame.path}") if numbers.none?

        say "[#{numbers.begin}, #{numbers.end}] in #{frame.path}"
        numbers.each do |number|
          text = "#{marker(number == frame.line)}#{number.to_s.rjust(5)}| #{lines[number - 1]}"
          say(number == frame.line ? @console.emphasize(text) : text)
        end
        @listed_until = numbers.end
      end

      def locals = show_variables(frame.variables)
      def ivars = show_variables(Frame.instance_variables_of(frame.binding.receiver))
      def show_variables(variables) = variables.each { |name, value| say "#{name} = #{Frame.show(value)}" }

      def threads
        @threads.each_with_index do |thread, number|
          name = thread.name || (thread == Thread.main ? "main" : "unnamed")
          say "#{marker(thread == @thread)}##{number}  #{name}  #{Frame.of(thread).first}"
        end
      end

      def choose_thread(number)
        @thread = @threads[number.to_i] || raise(Error, "there is no thread ##{number}")
        @index = 0
        show_frame
      end

      def evaluate(code) = say("=> #{Frame.show(frame.evaluate(code))}")

      def pretty_print_value(code)
        require "pp"
        say PP.pp(frame.evaluate(code), +"")
      end

      def help = say(TABLE.map { |_, _, usage, effect| "  #{usage.ljust(26)}#{effect}" })
    end
  end
end
