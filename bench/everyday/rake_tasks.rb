require "rake"
N = 15000
[10, 3000].each { |size| p (N / size).times.sum { Rake.application = Rake::Application.new; ran = 0; extend Rake::DSL
  namespace(:build) { size.times { |i| desc "Step #{i}"; task("t#{i}", [:mode] => i == 0 ? [] : ["t#{i / 2}"]) { |_, args| ran += args[:mode].size } } }; task(:all, [:mode] => Array.new(size) { "build:t#{_1}" }); Rake::Task[:all].invoke("fast"); ran } }
