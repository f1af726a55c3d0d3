# frozen_string_literal: true

operation "String#<<" do |size|
  list = words(size)
  measure { list.each_with_object(+"") { |part, text| text << part << " " } }
end

operation "String#+" do |size|
  left = prose(size)
  right = foreign_prose(size)
  measure { left + right }
end

operation "String#*" do |size|
  measure { "-=" * size }
end

operation "String#==" do |size|
  left = prose(size)
  right = prose(size)
  measure { left == right }
end

operation "String#[] with an index" do |size|
  text = prose(size)
  measure { (0...size).count { text[_1] == "e" } }
end

operation "String#[] with a range" do |size|
  list = names(size)
  measure { list.map { _1[1..-2] } }
end

operation "String#[] on UTF-8" do |size|
  text = foreign_prose(size)
  measure { text[size * 2, 5] }
end

operation "String#length on UTF-8" do |size|
  text = foreign_prose(size)
  measure { text.length }
end

operation "String#bytes" do |size|
  text = prose(size)
  measure { text.bytes }
end

operation "String#chars" do |size|
  text = foreign_prose(size)
  measure { text.chars }
end

operation "String#each_char" do |size|
  text = prose(size)
  measure do
    count = 0
    text.each_char { count += 1 if _1 == " " }
    count
  end
end

operation "String#lines" do |size|
  text = prose(size)
  measure { text.lines }
end

operation "String#split at spaces" do |size|
  text = prose(size)
  measure { text.split }
end

operation "String#split at commas" do |size|
  text = words(size).join(",")
  measure { text.split(",") }
end

operation "String#strip" do |size|
  list = words(size).map { "  #{_1} \n" }
  measure { list.map(&:strip) }
end

operation "String#chomp" do |size|
  list = words(size).map { "#{_1}\n" }
  measure { list.map(&:chomp) }
end

operation "String#upcase" do |size|
  text = prose(size)
  measure { text.upcase }
end

operation "String#downcase on UTF-8" do |size|
  text = foreign_prose(size)
  measure { text.downcase }
end

operation "String#capitalize" do |size|
  list = words(size)
  measure { list.map(&:capitalize) }
end

operation "String#include?" do |size|
  text = "#{prose(size)}the end"
  measure { text.include?("the end") }
end

operation "String#index" do |size|
  text = "#{foreign_prose(size)}: 1"
  measure { text.index(":") }
end

operation "String#start_with?" do |size|
  list = words(size)
  measure { list.count { _1.start_with?("pre") || _1.end_with?("ing") } }
end

operation "String#sub with text" do |size|
  text = "#{prose(size)}NAME"
  measure { text.sub("NAME", "value") }
end

operation "String#gsub with text" do |size|
  text = prose(size)
  measure { text.gsub(" ", "%20") }
end

operation "String#tr" do |size|
  text = prose(size)
  measure { text.tr("a-y", "b-z") }
end

operation "String#delete" do |size|
  text = prose(size)
  measure { text.delete("aeiou") }
end

operation "String#count" do |size|
  text = prose(size)
  measure { text.count("\n") }
end

operation "String#reverse" do |size|
  text = prose(size)
  measure { text.reverse }
end

operation "String#dup" do |size|
  list = words(size)
  measure { list.map(&:dup) }
end

operation "String#to_sym" do |size|
  list = words(size)
  measure { list.map(&:to_sym) }
end

operation "Symbol#to_s" do |size|
  list = words(size).map(&:to_sym)
  measure { list.map(&:to_s) }
end

operation "String#valid_encoding?" do |size|
  bytes = foreign_prose(size).b
  measure { bytes.dup.force_encoding(Encoding::UTF_8).valid_encoding? }
end

operation "String#encode" do |size|
  text = foreign_prose(size)
  measure { text.encode(Encoding::UTF_16LE) }
end
