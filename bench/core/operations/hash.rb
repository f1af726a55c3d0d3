# frozen_string_literal: true

operation "Hash literal" do |size|
  list = words(size)
  measure { list.map { { name: _1, size: _1.size, active: true } } }
end

operation "Hash#[] with Symbols" do |size|
  table = symbol_table(size)
  keys = table.keys
  measure { keys.sum { table[_1] } }
end

operation "Hash#[] with Strings" do |size|
  table = string_table(size)
  keys = names(size)
  measure { keys.sum { table[_1] } }
end

operation "Hash#[] with Arrays" do |size|
  keys = integers(size).zip(integers(size, 2))
  table = keys.to_h { [_1.dup, 1] }
  measure { keys.sum { table[_1] } }
end

operation "Hash#[]= with Integers" do |size|
  keys = integers(size)
  measure { keys.each_with_object({}) { |key, table| table[key] = true } }
end

operation "Hash#[]= with Strings" do |size|
  keys = words(size)
  measure { keys.each_with_object(Hash.new(0)) { |key, counts| counts[key] += 1 } }
end

operation "Hash#fetch" do |size|
  table = string_table(size)
  keys = words(size)
  measure { keys.sum { table.fetch(_1, 1) } }
end

operation "Hash#key?" do |size|
  table = integers(size).to_h { [_1, true] }
  keys = integers(size, 2)
  measure { keys.count { table.key?(_1) } }
end

operation "Hash#dig" do |size|
  list = records(size).map { { user: _1 } }
  measure { list.sum { _1.dig(:user, :age) } }
end

operation "Hash#delete" do |size|
  table = symbol_table(size)
  keys = table.keys
  measure { keys.each { table[_1] = table.delete(_1) } }
end

operation "Hash#each" do |size|
  table = string_table(size)
  measure do
    total = 0
    table.each { |key, value| total += key.size + value }
    total
  end
end

operation "Hash#map" do |size|
  table = string_table(size)
  measure { table.map { |key, value| key.size + value } }
end

operation "Hash#select" do |size|
  table = string_table(size)
  measure { table.select { |_, value| value.even? } }
end

operation "Hash#transform_values" do |size|
  table = string_table(size)
  measure { table.transform_values { _1 + 1 } }
end

operation "Hash#transform_keys" do |size|
  table = string_table(size)
  measure { table.transform_keys(&:to_sym) }
end

operation "Hash#sort_by" do |size|
  table = words(size).tally
  measure { table.sort_by { |word, count| [-count, word] } }
end

operation "Hash#keys" do |size|
  table = string_table(size)
  measure { table.keys }
end

operation "Hash#merge" do |size|
  defaults = symbol_table(size)
  changes = symbol_table(size / 2).merge(extra: 1)
  measure { defaults.merge(changes) }
end

operation "Hash#dup" do |size|
  table = symbol_table(size)
  measure { table.dup }
end

operation "Hash#==" do |size|
  left = symbol_table(size)
  right = symbol_table(size)
  measure { left == right }
end

operation "Set#add and #include?" do |size|
  keys = integers(size)
  measure { keys.each_with_object(Set.new) { |key, seen| seen << key unless seen.include?(key) }.size }
end
