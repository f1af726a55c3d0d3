N = 1500000
require "singleton"; require "observer"
class Registry; include Singleton; @@count = 0; def bump = @@count += 1; end
class Ticker; include Observable; def tick(v) = (changed; notify_observers(v)); end
class Tally; attr_reader :sum; def update(v) = @sum = (@sum || 0) + v; end
t = Ticker.new; t.add_observer(tally = Tally.new); $seen = 0
N.times { |i| t.tick(Registry.instance.bump); $seen += 1 if defined?(@missing) || Object.const_defined?(:Ticker); Thread.current[:depth] = i; tally.instance_variable_set(:@last, Thread.current[:depth]) }
p tally.sum, $seen
