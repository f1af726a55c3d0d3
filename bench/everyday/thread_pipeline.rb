N = 200000
[2, 1000].each { |size| jobs = SizedQueue.new(size); results = Queue.new; lock = Mutex.new; done = 0
  workers = Array.new(4) { Thread.new { while (job = jobs.pop); results << job.to_s.size; lock.synchronize { done += 1 }; end } }
  (size == 2 ? N / 10 : N).times { jobs << _1 }; jobs.close; workers.each(&:join); p done + Array.new(results.size) { results.pop }.sum }
