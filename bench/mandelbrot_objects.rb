# The same set through a class of our own: allocation, instance variables and operator methods.
class Point
  attr_reader :real, :imaginary

  def initialize(real, imaginary)
    @real = real
    @imaginary = imaginary
  end

  def +(other) = Point.new(@real + other.real, @imaginary + other.imaginary)

  def *(other)
    Point.new(@real * other.real - @imaginary * other.imaginary, @real * other.imaginary + @imaginary * other.real)
  end

  def squared_length = @real * @real + @imaginary * @imaginary
end

def steps_to_escape(start)
  point = Point.new(0.0, 0.0)
  50.times do |step|
    point = point * point + start
    return step if point.squared_length > 4.0
  end
  50
end

size = 900
checksum = 0
size.times do |row|
  size.times do |column|
    steps = steps_to_escape(Point.new(2.0 * column / size - 1.5, 2.0 * row / size - 1.0))
    checksum = (checksum * 31 + steps) & 0xffffffff
  end
end
puts checksum
