require "optparse"; require "shellwords"
N = 2500
p N.times.sum { |i| found = {}; parser = OptionParser.new { |o| o.on("-v", "--[no-]verbose", "Say more"); o.on("-n", "--count N", Integer, "How many"); o.on("--mode MODE", %w[fast safe]); o.on("--tags A,B", Array); o.on("-o", "--output=FILE") }
  parser.parse("-v --count #{i} --mode fa --tags a,b 'my file' -o out.txt".shellsplit, into: found).size + found[:count] + parser.help.size }
