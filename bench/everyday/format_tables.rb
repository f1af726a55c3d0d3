N = 100000
p N.times.sum { |i| (format("%-12s|%8.2f|%05d|%x|%+.3e", "item#{i}", i * 1.37, i % 999, i, i / 7.0) + "%<a>s %{b}" % {a: i, b: :x} + i.to_s.rjust(9, ".") + "t".center(11, "*") + (i * 1234).to_s.reverse.scan(/\d{1,3}/).join(",").reverse + (i / 3.0).round(2).to_s).size }
