# frozen_string_literal: true

# The full mappings that hold in every language and context, as {code => codes}, in the order of `enum class Case`.
def case_mappings(database)
  lower, upper, title, fold = tables = Array.new(4) { {} }
  add = ->(table, code, codes) { table[code.hex] = codes.split.map(&:hex) unless codes.empty? }
  database.rows("UnicodeData.txt").each do |row|
    [upper, lower, title].zip(row[12, 3]) { |table, codes| add.call(table, row[0], codes) }
  end
  database.rows("SpecialCasing.txt").each do |code, *mappings, condition|
    next unless mappings.size == 3 && condition.empty?

    [lower, title, upper].zip(mappings) { |table, codes| add.call(table, code, codes) }
  end
  database.rows("CaseFolding.txt").each { |code, status, codes| add.call(fold, code, codes) if "CF".include?(status) }
  tables.map { |table| table.reject { |code, codes| codes == [code] }.sort }
end
