# frozen_string_literal: true

operation "String interpolation" do |size|
  list = records(size)
  measure { list.map { "#{_1[:id]}: #{_1[:name]} is #{_1[:age]}" } }
end

operation "Kernel#format of Integers" do |size|
  list = records(size)
  measure { list.map { format("%05d %-12s %x", _1[:id], _1[:name], _1[:age]) } }
end

operation "Kernel#format of Floats" do |size|
  list = floats(size)
  measure { list.map { format("%.2f", _1) } }
end

operation "String#rjust" do |size|
  list = words(size)
  measure { list.map { _1.rjust(16) } }
end

operation "Integer#to_s" do |size|
  list = integers(size)
  measure { list.map(&:to_s) }
end

operation "Float#to_s" do |size|
  list = floats(size)
  measure { list.map(&:to_s) }
end

operation "Float#round" do |size|
  list = floats(size)
  measure { list.map { _1.round(2) } }
end

operation "String#to_i" do |size|
  list = integers(size).map(&:to_s)
  measure { list.map(&:to_i) }
end

operation "String#to_f" do |size|
  list = floats(size).map { _1.round(3).to_s }
  measure { list.map(&:to_f) }
end

operation "String#inspect" do |size|
  text = prose(size)
  measure { text.inspect }
end

operation "Array#inspect" do |size|
  list = records(size)
  measure { list.inspect }
end

operation "Array#pack" do |size|
  list = integers(size)
  measure { list.pack("N*") }
end

operation "String#unpack" do |size|
  bytes = integers(size).pack("N*")
  measure { bytes.unpack("N*") }
end

operation "Base64" do |size|
  bytes = prose(size)
  measure { [bytes].pack("m0").unpack1("m0") }
end

operation "Time#strftime" do |size|
  times = integers(size).map { Time.utc(2025, 3, 1) + _1 * 1000 }
  measure { times.map { _1.strftime("%Y-%m-%d %H:%M:%S") } }
end

operation "Marshal.dump and .load" do |size|
  list = records(size)
  measure { Marshal.load(Marshal.dump(list)) }
end
