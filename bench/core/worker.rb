# frozen_string_literal: true

# Runs one operation for bench/core/compare, which sends it these lines:
#
#   prepare SIZE   Builds the input, warms up, and answers with a checksum of the result.
#   sample         Answers with the nanoseconds of processor time that the work takes, on average over a short while.
require_relative "catalog"
require_relative "inputs"

WARM_UP_SECONDS = 0.06
SAMPLE_SECONDS = 0.02
BATCH_SECONDS = 0.0005 # Long beside a reading of the clock, and short enough for `repeat` to be called often.

def processor_seconds = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)

def repeat(count)
  result = nil
  while count > 0
    result = yield
    count -= 1
  end
  result
end

def seconds_each(duration, batch, &work)
  start = processor_seconds
  count = elapsed = 0
  while elapsed < duration
    repeat(batch, &work)
    count += batch
    elapsed = processor_seconds - start
  end
  elapsed / count
end

def batch_for(seconds) = (BATCH_SECONDS / seconds).ceil

def measure(&work)
  checksum = repeat(1, &work).inspect.each_byte.inject(0) { |sum, byte| (sum * 31 + byte) & 0xffff_ffff }
  seconds = BATCH_SECONDS
  3.times { seconds = seconds_each(WARM_UP_SECONDS / 3, batch_for(seconds), &work) }
  puts checksum
  puts seconds_each(SAMPLE_SECONDS, batch_for(seconds), &work) * 1e9 while (@request = $stdin.gets) == "sample\n"
end

Encoding.default_external = Encoding::UTF_8
$stdout.sync = true
@request = $stdin.gets
Catalog::OPERATIONS.fetch(ARGV.first).call(Integer(@request.split.last)) while @request
