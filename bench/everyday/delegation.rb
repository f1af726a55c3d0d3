require "forwardable"; require "delegate"
N = 350000
class Stack; extend Forwardable; def_delegators :@items, :push, :pop, :size, :first; def initialize = @items = [1]; end
class User; def name = "ann"; def greet(other, loud: false) = loud ? 2 : other.size; end
class Shown < SimpleDelegator; def name = super.upcase; end
class Listed < DelegateClass(Array); def total = sum; end
s = Stack.new; u = User.new
p N.times.sum { |i| s.push(i); d = Shown.new(u); s.pop + s.size + d.name.size + d.greet("bob", loud: i.odd?) + Listed.new([1, i]).total }
