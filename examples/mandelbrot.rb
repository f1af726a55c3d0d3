# frozen_string_literal: true

# Draws the Mandelbrot set with ordinary objects and blocks, and says how long that took.

COLUMNS = 78
ROWS = 31
SAMPLES = 12 # Each character is the average of SAMPLES by SAMPLES points.
MAX_STEPS = 250
SHADES = " .,:;-=+*#%@"

# A complex number.
class Point
  attr_reader :x, :y

  def initialize(x, y)
    @x = x
    @y = y
  end

  def +(other) = Point.new(x + other.x, y + other.y)
  def squared = Point.new(x * x - y * y, 2.0 * x * y)
  def escaped? = x * x + y * y > 4.0
end

def steps_to_escape(start)
  point = start
  MAX_STEPS.times do |step|
    return step if point.escaped?

    point = point.squared + start
  end
  MAX_STEPS
end

def shade(column, row)
  total = 0
  SAMPLES.times do |down|
    y = (row * SAMPLES + down + 0.5) / (ROWS * SAMPLES) * 2.4 - 1.2
    SAMPLES.times do |across|
      x = (column * SAMPLES + across + 0.5) / (COLUMNS * SAMPLES) * 2.9 - 2.15
      total += steps_to_escape(Point.new(x, y))
    end
  end
  depth = Math.sqrt(total.fdiv(SAMPLES * SAMPLES * MAX_STEPS))
  SHADES[((depth - 0.08) / 0.92 * (SHADES.size - 1)).round.clamp(0, SHADES.size - 1)]
end

start = Process.clock_gettime(Process::CLOCK_MONOTONIC)
ROWS.times do |row|
  puts COLUMNS.times.map { |column| shade(column, row) }.join.rstrip
end
seconds = Process.clock_gettime(Process::CLOCK_MONOTONIC) - start
puts format("%d points in %.3f s on %s", COLUMNS * ROWS * SAMPLES * SAMPLES, seconds, RUBY_DESCRIPTION[/\S+ \S+/])
