require "time"; require "date"
N = 25000
p N.times.sum { |i| t = Time.at(1_600_000_000 + i * 8191).utc; Time.parse(t.to_s).day + Time.iso8601(t.iso8601).hour + Time.strptime(t.strftime("%d/%m/%Y %H:%M %z"), "%d/%m/%Y %H:%M %z").min + Date.parse(t.strftime("%b %-d, %Y")).yday + Time.httpdate(t.httpdate).sec + Time.new(t.inspect).wday }
