# frozen_string_literal: true

# What the checks print, and what they record.
module MakeMakefile
  # mkmf.log, which records each command and what it printed.
  module Logging
    @path = "mkmf.log"

    class << self
      attr_accessor :quiet

      def log_open = @log_open ||= File.new(@path, "wb").tap { it.sync = true }
      def log_opened? = !@log_open.nil?
      def message(*) = log_open.printf(*)
      def postpone = yield log_open

      def log_close
        @log_open&.close
        @log_open = nil
      end

      def logfile(path)
        log_close
        @path = path
      end

      # The block's output, and that of the commands that it runs, goes to the log.
      def open
        originals = [$stdout, $stderr].to_h { [it, it.dup] }
        originals.each_key { it.reopen(log_open) }
        yield
      ensure
        originals&.each do |stream, original|
          stream.reopen(original)
          original.close
        end
      end
    end
  end

  def message(*)
    return if Logging.quiet && !$VERBOSE

    printf(*)
    $stdout.flush
  end

  def checking_for(subject, format = nil)
    question = "checking #{"for " unless subject.start_with?("if ", "whether ")}#{subject}... "
    message("%s", question)
    Logging.message("%s\n", question)
    result = yield
    answer = format ? format % result : (result && "yes") || "no"
    message("%s\n", answer)
    Logging.message("-> %s\n\n", answer)
    result
  end

  def checking_message(subject, place = nil, options = nil)
    places = Array(place).grep(String).join(",")
    [subject, ("in #{places}" unless places.empty?), ("with #{options}" unless options.to_s.empty?)].compact.join(" ")
  end

  def mkmf_failed
    return if $makefile_created || !$! || ($!.is_a?(SystemExit) && $!.success?)

    warn "*** #{$PROGRAM_NAME} failed ***\nNo Makefile was made. mkmf.log shows each check, and what went wrong."
  end

  def log_src(source, heading = "checked program was") = Logging.message("%s:\n%s\n", heading, source)
end
