require "socket"
N = 30000
[20, 20_000].each { |size| near, far = UNIXSocket.pair; echo = Thread.new { while (line = far.gets); far.write(line); end }; line = "#{"x" * size}\n"
  p N.times.sum { near.write(line); near.gets.size }; near.close; echo.join }
