require "net/http"; require "socket"
N = 2500
server = TCPServer.new("127.0.0.1", 0)
Thread.new { loop { c = server.accept; c.setsockopt(:TCP, :NODELAY, 1); while (head = c.gets("\r\n\r\n")); body = "x" * head[/\d+/].to_i; c.write("HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nSet-Cookie: a=b\r\nContent-Length: #{body.size}\r\n\r\n", body); end; c.close } }
[100, 200_000].each { |size| Net::HTTP.start("127.0.0.1", server.addr[1], nil) { |http| p N.times.sum { http.get("/#{size}", "Accept" => "text/plain").body.size } } }
