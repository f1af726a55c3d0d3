require "pathname"
N = 10000
root = Pathname("/srv/app")
p N.times.sum { |i| path = root.join("lib", "../views/part#{i % 50}", "show.html.erb").cleanpath; path.relative_path_from(root / "config").to_s.size + path.sub_ext(".txt").basename.to_s.size + path.ascend.count + path.each_filename.count + File.expand_path("../x", path).size + File.join(File.dirname(path), File.basename(path, ".*")).size + File.extname(path).size }
