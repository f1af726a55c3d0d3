# frozen_string_literal: true

require "etc"

# Runs a block for many items at once, on threads that mostly wait for child processes.
module Workers
  # Returns the block's results in the order of the items.
  def self.map(items, count: Etc.nprocessors)
    indices = Queue.new(items.each_index).close
    results = []
    threads = Array.new(count) do
      Thread.new do
        while (index = indices.pop)
          results[index] = yield items[index]
        end
      end
    end
    threads.each(&:join)
    results
  end
end
