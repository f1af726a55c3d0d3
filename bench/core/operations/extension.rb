# frozen_string_literal: true

# These run the same C code on both Rubies, and so measure the API.
operation "C extension: an empty call" do |size|
  require "date"
  date = Date.new(2025, 3, 1)
  measure { size.times { date.year } }
end

operation "C extension: wrapped structures" do |size|
  require "date"
  measure { Array.new(size) { Date.new(2025, 3, 1) + _1 }.last.to_s }
end

operation "C extension: JSON.parse" do |size|
  require "json"
  text = JSON.generate(records(size))
  measure { JSON.parse(text) }
end

operation "C extension: JSON.generate" do |size|
  require "json"
  list = records(size).map { _1.merge("tags" => [_1[:name], :new, nil]) }
  measure { JSON.generate(list) }
end

operation "C extension: YAML.parse" do |size|
  require "yaml"
  text = YAML.dump(records(size))
  measure { YAML.parse(text).root.children.size }
end

operation "C extension: BigDecimal" do |size|
  require "bigdecimal"
  prices = integers(size).map { "#{_1}.25" }
  measure { prices.sum { BigDecimal(_1) * 3 }.to_s }
end

operation "C extension: Digest::MD5" do |size|
  require "digest"
  list = words(size)
  measure { list.map { Digest::MD5.hexdigest(_1) } }
end
