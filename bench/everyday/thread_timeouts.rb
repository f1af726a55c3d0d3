require "timeout"
N = 100000
lock = Mutex.new; ready = ConditionVariable.new; free = [1, 2]
p N.times.sum { |i| Timeout.timeout(5) { Thread.handle_interrupt(Timeout::Error => :never) { c = lock.synchronize { ready.wait(lock) while free.empty?; free.pop }; lock.synchronize { free << c; ready.signal }; c + i } } }
