# frozen_string_literal: true

operation "Regexp#match?" do |size|
  list = names(size)
  measure { list.count { /\A[a-z]+_\d*[05]\z/.match?(_1) } }
end

operation "Regexp#match with names" do |size|
  lines = log_lines(size)
  pattern = %r{\A(?<date>[\d-]+) (?<time>[\d:]+) (?<level>\w+) \w+ (?<path>/\S*)}
  measure { lines.map { pattern.match(_1)[:path] } }
end

operation "Regexp#=~ with a group" do |size|
  lines = log_lines(size)
  measure { lines.map { Regexp.last_match(1) if _1 =~ /(\w+)@\w+\.com/ } }
end

operation "Regexp#===" do |size|
  list = prose(size).split
  measure do
    list.map do |token|
      case token
      when /\A\d+/ then :number
      when /\A[A-Z]/ then :name
      else :word
      end
    end
  end
end

operation "Regexp search ignoring case" do |size|
  text = "#{prose(size)}Fatal Error"
  measure { text.match?(/fatal error|warning/i) }
end

operation "Array#grep" do |size|
  lines = log_lines(size)
  measure { lines.grep(/ERROR|WARN/) }
end

operation "String#scan" do |size|
  text = prose(size)
  measure { text.scan(/\w+/) }
end

operation "String#scan on UTF-8" do |size|
  text = foreign_prose(size)
  measure { text.scan(/\p{L}+/) }
end

operation "String#split with a Regexp" do |size|
  text = words(size).join(" , ")
  measure { text.split(/\s*,\s*/) }
end

operation "String#gsub with a Regexp" do |size|
  text = prose(size)
  measure { text.gsub(/\s+/, " ") }
end

operation "String#gsub with a block" do |size|
  text = prose(size)
  measure { text.gsub(/\d+/) { (_1.to_i + 1).to_s } }
end

operation "String#gsub with a Hash" do |size|
  text = words(size).map { "<b>#{_1}</b>" }.join(" & ")
  entities = { "<" => "&lt;", ">" => "&gt;", "&" => "&amp;" }
  measure { text.gsub(/[<>&]/, entities) }
end

operation "String#gsub with references" do |size|
  list = words(size).zip(words(size, 2)).map { _1.map(&:capitalize).join }
  measure { list.map { _1.gsub(/([a-z])([A-Z])/, '\1_\2') } }
end

operation "StringScanner#scan" do |size|
  require "strscan"
  text = prose(size)
  measure do
    scanner = StringScanner.new(text)
    tokens = []
    tokens << (scanner.scan(/\w+/) || scanner.getch) until scanner.skip(/\s*/) && scanner.eos?
    tokens
  end
end
