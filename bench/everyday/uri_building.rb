require "uri"
N = 25000
p N.times.sum { |i| u = URI.parse("https://user@example.com:8080/a/b/../items/#{i}?q=caf%C3%A9&page=#{i % 9}#top"); query = URI.decode_www_form(u.query).to_h.merge("sort" => "name asc"); u.query = URI.encode_www_form(query); URI.join(u, "../other/#{i}").to_s.size + u.normalize.request_uri.size }
