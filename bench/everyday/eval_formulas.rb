N = 40000
class Sheet; def initialize = (@rate = 3); def price = 7; def scope(qty) = binding; end
s = Sheet.new
p N.times.sum { |i| b = s.scope(i); b.local_variable_set(:off, 2); b.eval("qty * price * @rate - off + #{i % 100}") + s.instance_eval("price + @rate") + b.local_variables.size }
