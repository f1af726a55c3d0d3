# frozen_string_literal: true

operation "Array.new" do |size|
  measure { Array.new(size) { _1 * 2 } }
end

operation "Array#<<" do |size|
  measure do
    list = []
    size.times { list << _1 }
    list
  end
end

operation "Array#shift and #push" do |size|
  queue = integers(size)
  measure { size.times { queue.push(queue.shift) } }
end

operation "Array#each" do |size|
  list = integers(size)
  measure do
    total = 0
    list.each { total += _1 }
    total
  end
end

operation "Array#each_with_index" do |size|
  list = integers(size)
  measure do
    total = 0
    list.each_with_index { |number, index| total += number * index }
    total
  end
end

operation "Array#each_slice" do |size|
  list = integers(size)
  measure { list.each_slice(3).map(&:sum) }
end

operation "Array#map" do |size|
  list = records(size)
  measure { list.map { _1[:name] } }
end

operation "Array#flat_map" do |size|
  list = records(size)
  measure { list.flat_map { [_1[:id], _1[:age]] } }
end

operation "Array#select" do |size|
  list = integers(size)
  measure { list.select(&:even?) }
end

operation "Array#find" do |size|
  list = records(size)
  measure { list.find { _1[:id] == size - 1 } }
end

operation "Array#inject" do |size|
  list = integers(size)
  measure { list.inject(0) { |total, number| total + number } }
end

operation "Array#sum" do |size|
  list = floats(size)
  measure { list.sum }
end

operation "Array#max" do |size|
  list = integers(size)
  measure { list.max }
end

operation "Array#min_by" do |size|
  list = records(size)
  measure { list.min_by { _1[:score] } }
end

operation "Array#include?" do |size|
  list = names(size)
  last = list.last.dup
  measure { list.include?(last) }
end

operation "Array#index" do |size|
  list = integers(size) << -1
  measure { list.index(-1) }
end

operation "Array#sort of Integers" do |size|
  list = integers(size)
  measure { list.sort }
end

operation "Array#sort of Strings" do |size|
  list = words(size)
  measure { list.sort }
end

operation "Array#sort with a block" do |size|
  list = integers(size)
  measure { list.sort { |left, right| right <=> left } }
end

operation "Array#sort_by" do |size|
  list = records(size)
  measure { list.sort_by { _1[:score] } }
end

operation "Array#group_by" do |size|
  list = words(size)
  measure { list.group_by(&:size) }
end

operation "Array#tally" do |size|
  list = words(size)
  measure { list.tally }
end

operation "Array#uniq" do |size|
  list = integers(size)
  measure { list.uniq }
end

operation "Array#compact" do |size|
  list = integers(size).map { _1 if _1 % 4 > 0 }
  measure { list.compact }
end

operation "Array#flatten" do |size|
  list = integers(size).each_slice(2).each_slice(2).to_a
  measure { list.flatten }
end

operation "Array#zip" do |size|
  left = integers(size)
  right = words(size)
  measure { left.zip(right) }
end

operation "Array#reverse" do |size|
  list = integers(size)
  measure { list.reverse }
end

operation "Array#dup" do |size|
  list = integers(size)
  measure { list.dup }
end

operation "Array#[] with a range" do |size|
  list = integers(size)
  measure { list[1..-2] }
end

operation "Array#+" do |size|
  left = integers(size)
  right = integers(size, 2)
  measure { left + right }
end

operation "Array#-" do |size|
  left = words(size)
  right = words(size, 2)
  measure { left - right }
end

operation "Array#==" do |size|
  left = integers(size)
  right = integers(size)
  measure { left == right }
end

operation "Array#join" do |size|
  list = words(size)
  measure { list.join(", ") }
end

operation "Array#to_h" do |size|
  list = records(size)
  measure { list.to_h { [_1[:id], _1] } }
end
