require "ipaddr"
N = 40000
nets = %w[10.0.0.0/8 192.168.0.0/16 172.16.0.0/12 2001:db8::/32 fe80::/10].map { IPAddr.new(_1) }
p N.times.sum { |i| a = IPAddr.new(i.even? ? "192.168.#{i % 256}.#{i % 251}" : "2001:db8::#{(i % 65_536).to_s(16)}"); nets.count { _1.include?(a) } + a.mask(24).to_s.size + a.succ.hton.size + (a.private? ? 1 : 0) }
