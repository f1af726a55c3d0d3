require "strscan"
N = 60000
[2, 20_000].each { |size| source = "let größe = 12.5 * (x_1 + \"a b\") # note\n" * size
  p (N / size).times.sum { s = StringScanner.new(source); tokens = []; (s.skip(/\s+|#.*/) or tokens << (s.scan(/\d+(\.\d+)?/) ? [:number, s.matched.to_f] : s.scan(/[[:alpha:]_][[:word:]]*/) ? [:name, s[0].to_sym] : s.scan('"') ? [:text, s.scan_until(/"/)] : [:sign, s.getch, s.pos])) until s.eos?; tokens.size } }
