require "fileutils"; require "tmpdir"; require "digest"
N = 1500
Dir.mktmpdir { |dir| [3, 300].each { |size| FileUtils.mkdir_p(source = "#{dir}/s#{size}/lib"); size.times { File.write("#{source}/f#{_1}", "line\n" * 400) }
  p (N / size).times.sum { FileUtils.cp_r(source, "#{dir}/copy"); files = Dir.children("#{dir}/copy").map { "#{dir}/copy/#{_1}" }; FileUtils.chmod(0o600, files); n = files.sum { Digest::MD5.file(_1).hexdigest[0].hex + File.stat(_1).size }; FileUtils.rm_rf("#{dir}/copy"); n } } }
