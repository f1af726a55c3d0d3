require "tmpdir"
N = 2000
Dir.mktmpdir { |dir| $LOAD_PATH.unshift(dir); Plugins = Module.new
  N.times { |i| File.write("#{dir}/plugin#{i}.rb", "module Plugins\n  class P#{i}\n    NAMES = %w[a b].freeze\n    attr_reader :size\n    def initialize = @size = #{i}\n#{(1..10).map { "    def step#{_1}(x) = NAMES.map { |n| \"\#{n}\#{x}\" }\n" }.join}  end\nend\n"); Plugins.autoload(:"P#{i}", "plugin#{i}") }
  p Plugins.constants.sum { Plugins.const_get(_1).new.then { |plugin| plugin.size + plugin.step1(1).size } } }
