N = 250000
class Busy < StandardError; def initialize(code) = (@code = code; super("busy #{code}")); attr_reader :code; end
def halt(v) = throw(:halt, v)
def attempt(i) = (tries = 0; begin; tries += 1; raise Busy, i if tries < 2; tries; rescue Busy => e; retry if e.code; ensure; tries = 0; end)
p N.times.sum { |i| catch(:halt) { [1, 2].each { halt(i) if _1 == 2 } } + attempt(i) + (Float("x", exception: false) || 0) + ([].fetch(1) rescue 1) }
