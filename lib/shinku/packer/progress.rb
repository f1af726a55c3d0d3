# frozen_string_literal: true

module Shinku
  class Packer
    # What is being done, on standard error: one line that changes at a terminal, and elsewhere a line for each step.
    class Progress
      ERASE_LINE = "\r\e[K"

      def start(text) = $stderr.write($stderr.tty? ? "#{ERASE_LINE}#{text}" : "#{text}\n")
      def finish = $stderr.tty? && $stderr.write(ERASE_LINE)

      def say(text)
        finish
        $stderr.write("shinku: #{text}\n")
      end

      def each(verb, items)
        start(text = "#{verb} #{items.size} files")
        items.each_with_index do |item, index|
          start("#{text}: #{100 * index / items.size}%") if (index % 32).zero? && $stderr.tty?
          yield item
        end
      end
    end
  end
end
