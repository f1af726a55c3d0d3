# frozen_string_literal: true

# A shop with the layers of a web framework, first called directly and then by threads through sockets.
require "socket"
require_relative "web_app/shop"

def request_text(number)
  id = number % Shop::ROWS + 1
  table = Shop::MODELS[number % Shop::MODELS.size].table
  verb, target, body =
    case number % 7
    when 0 then ["GET", "/#{table}?page=#{number % 5}&order=name"]
    when 1 then ["GET", "/#{table}.json?page=#{number % 5}"]
    when 2 then ["POST", "/#{table}/#{id}", URI.encode_www_form(name: "Café <#{number}>", price: number % 90 - 5)]
    when 3 then ["GET", "/#{table}/#{id * 3}.json"]
    else ["GET", "/#{table}/#{id}"]
    end
  "#{verb} #{target} HTTP/1.1\r\nHost: shop.example\r\nAccept: text/html, */*;q=0.8\r\n" \
    "Cookie: theme=dark; visitor=#{number % 50}\r\nContent-Length: #{body.to_s.bytesize}\r\n\r\n#{body}"
end

20_000.times { Shop::APP.call(Web.read_request(StringIO.new(request_text(_1)))) }

Array.new(3) do
  client, server = UNIXSocket.pair
  Thread.new { Web.serve(Shop::APP, server) }
  Thread.new do
    700.times do |number|
      client.write(request_text(number))
      client.read(client.gets("\r\n\r\n")[/content-length: (\d+)/, 1].to_i)
    end
    client.close
  end
end.each(&:join)
