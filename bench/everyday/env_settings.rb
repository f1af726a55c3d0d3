N = 150000
40.times { ENV["APP_SETTING_#{_1}"] = "value #{_1}" }
p N.times.sum { |i| ENV["APP_MODE"] = "m#{i % 3}" if i % 10 == 0; ENV.fetch("APP_SETTING_#{i % 50}", "none").size + (ENV.key?("APP_DEBUG") ? 1 : 0) + Integer(ENV["APP_PORT"] || "80") + (i % 100 == 0 ? ENV.to_h.count { |k, _| k.start_with?("APP_S") } : 0) + (Process.clock_gettime(Process::CLOCK_MONOTONIC) > 0 && Process.pid > 0 ? 1 : 0) }
