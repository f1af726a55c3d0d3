# frozen_string_literal: true

operation "File.read" do |size|
  with_file(prose(size)) do |path|
    measure { File.read(path) }
  end
end

operation "File.write" do |size|
  text = prose(size)
  with_file("") do |path|
    measure { File.write(path, text) }
  end
end

operation "File.readlines" do |size|
  with_file(log_lines(size).join("\n")) do |path|
    measure { File.readlines(path, chomp: true) }
  end
end

operation "File.foreach" do |size|
  with_file(log_lines(size).join("\n")) do |path|
    measure do
      total = 0
      File.foreach(path) { total += _1.size }
      total
    end
  end
end

operation "IO#gets" do |size|
  with_file(log_lines(size).join("\n")) do |path|
    measure do
      File.open(path) do |file|
        count = 0
        count += 1 while file.gets
        count
      end
    end
  end
end

operation "IO#read in chunks" do |size|
  with_file(log_lines(size).join("\n")) do |path|
    measure do
      File.open(path, "rb") do |file|
        count = 0
        count += 1 while file.read(4096)
        count
      end
    end
  end
end

operation "IO#puts" do |size|
  lines = log_lines(size)
  output = File.open(File::NULL, "w")
  measure { lines.each { output.puts(_1) } }
end

operation "IO#write" do |size|
  list = words(size)
  output = File.open(File::NULL, "w")
  measure { list.sum { output.write(_1) } }
end

operation "File.join and .basename" do |size|
  list = words(size)
  measure { list.map { File.basename(File.join("app", "models", "#{_1}.rb"), ".rb") } }
end

operation "StringIO#<<" do |size|
  require "stringio"
  list = words(size)
  measure { list.each_with_object(StringIO.new) { |part, output| output << part }.string }
end

operation "StringIO#each_line" do |size|
  require "stringio"
  text = prose(size)
  measure do
    total = 0
    StringIO.new(text).each_line { total += _1.size }
    total
  end
end
