N = 200000
LINE = /\A(?<ip>\d+(?:\.\d+){3}) - (?<user>\S+) \[(?<time>[^\]]+)\] "(?<verb>[A-Z]+) (?<path>\S+) HTTP\/[\d.]+" (?<status>\d{3}) (?<bytes>\d+)/
lines = Array.new(1000) { %(10.0.#{_1 % 256}.7 - u#{_1} [10/Oct/2020:13:55:36 +0000] "GET /items/#{_1}?q=a HTTP/1.1" #{_1 % 9 == 0 ? 404 : 200} #{_1 * 13}) }
p N.times.sum { |i| m = LINE.match(lines[i % 1000]); m.named_captures(symbolize_names: true)[:bytes].to_i + m.offset(:path)[0] + m.pre_match.size + (case m[:path] when %r{\A/users/} then 1 when %r{\A/items/(\d+)} then $1.to_i else 0 end) + m[:time][/\d+:\d+/].size }
