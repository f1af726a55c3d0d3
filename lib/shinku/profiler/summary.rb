# frozen_string_literal: true

module Shinku
  module Profiler
    # The top methods and lines, as text.
    class Summary
      ROWS = 20
      THREADS = 6
      PROGRAM = "(the program)"

      def initialize(profile)
        @profile = profile
        @own = Hash.new(0)
        @total = Hash.new(0)
        @made = Hash.new(0)
        @libraries = Hash.new(0)
        profile.threads.each { add_thread(_1) }
      end

      def to_s
        return "Profile of #{@profile.title}: it ended before the first sample\n" if @profile.root.weight.zero?

        tables = [methods_table, lines_table]
        tables.push(libraries_table, program_table) if (@libraries.keys - [PROGRAM, Libraries::STANDARD]).any?
        [heading, *tables, *(objects_table if @profile.allocations?)].join("\n")
      end

      private

      def add_thread(thread)
        latest_depths = {}
        @profile.each_node(thread) do |node, above|
          next if node == thread

          add_to_library(node, above) if node.own_weight.positive?
          next add_made(node) if @profile.allocations? && node.children.empty?

          frame = node.frame
          @own[frame] += node.own_weight
          # Of a recursion, only the outermost call counts.
          next if latest_depths[frame] && above[latest_depths[frame]] == frame

          latest_depths[frame] = above.size
          @total[frame] += node.weight
        end
      end

      # A core method counts for the code that has called it.
      def add_to_library(node, above)
        frame = node.frame.path ? node.frame : above.reverse_each.find(&:path)
        @libraries[frame&.library || PROGRAM] += node.own_weight
      end

      def add_made(node)
        @made[node.frame.label[1..-2]] += node.weight
        @own[node.parent.frame] += node.weight
      end

      def heading
        total = @profile.amount(@profile.root.weight)
        return "Allocations of #{@profile.title}: #{total}\n" if @profile.allocations?

        threads = @profile.threads.sort_by { -_1.weight }
        amounts = threads.first(THREADS).map { "#{@profile.amount(_1.weight)} in #{_1.frame.label}" }
        others = threads.drop(THREADS)
        amounts << "#{@profile.amount(others.sum(&:weight))} in #{others.size} more" if others.any?
        "#{@profile.wall? ? "Wall-time profile" : "Profile"} of #{@profile.title}: #{amounts.join(", ")}\n"
      end

      def methods_table = table("   self   total  method", @own) { |frame, _| method_row(frame) }
      def method_row(frame) = "#{share(@own[frame])} #{share(@total[frame])}  #{[frame.label, *frame.path].join("  ")}"

      def program_table
        own = @total.select { |frame, _| frame.path && !frame.library }
        table("   self   total  method of the program", own) { |frame, _| method_row(frame) }
      end

      def libraries_table
        table("   self  #{amount_heading}  gem", @libraries) { |name, sum| "#{share(sum)}  #{amount(sum)}  #{name}" }
      end

      def lines_table
        table("   self  #{amount_heading}  line", @profile.lines) do |line, weight|
          "#{share(weight)}  #{amount(weight)}  #{line.path}:#{line.number}  #{line.label}"
        end
      end

      def objects_table
        table("  share  #{amount_heading}  kind", @made) { |kind, count| "#{share(count)}  #{amount(count)}  #{kind}" }
      end

      def table(heading, weights, &)
        [heading, *weights.reject { _2.zero? }.max_by(ROWS, &:last).map(&), ""].join("\n")
      end

      def share(weight) = format("%6.1f%%", 100.0 * weight / @profile.root.weight)
      def amount(weight) = @profile.amount(weight).rjust(10)
      def amount_heading = (@profile.allocations? ? "count" : "time").rjust(10)
    end
  end
end
