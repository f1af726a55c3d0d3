# frozen_string_literal: true

require_relative "../test_helper"

# These objects outlive a few collections, and are then reached only through much older ones, or not at all.
def churn(count = 150) = count.times { "x" * 30_000 }

def in_rounds
  GC.start
  12.times do |round|
    yield round
    churn
  end
end

test "old Arrays, Hashes and objects keep what they were given several collections ago" do
  small = Array.new(20)
  large = Array.new(12_000)
  table = (0...3000).to_h { [it, nil] }
  owner = Object.new
  in_rounds do |round|
    small[round] = "small #{round}"
    large[round * 1000] = "large #{round}"
    table[round * 250] = "table #{round}"
    owner.instance_variable_set(:"@v#{round}", "variable #{round}")
  end
  found = [small.compact, large.compact, table.values.compact,
           owner.instance_variables.map { owner.instance_variable_get(it) }]
  assert_equal %w[small large table variable].map { |name| Array.new(12) { "#{name} #{it}" } }, found
end

test "a copy keeps what the old Array that it shared with had been given" do
  originals = Array.new(12) { Array.new(400) }
  copies = []
  in_rounds do |round|
    originals[round].fill { "element #{it}" }
    churn
    copies << originals[round].dup
    originals[round].clear
  end
  assert_equal [Array.new(400) { "element #{it}" }], copies.uniq
end

test "weak tables forget objects that die in middle age, and no others" do
  map = ObjectSpace::WeakMap.new
  kept = Array.new(4) { [] }
  in_rounds do |round|
    kept[round % 4] = Array.new(200) do |index|
      text = "text #{round} #{index}"
      text.instance_variable_set(:@index, index)
      map[text] = text
      [text, text.object_id, -"pooled #{round} #{index}"]
    end
  end
  kept.flatten(1).each do |text, id, pooled|
    assert_equal [id, text[/\d+\z/].to_i], [text.object_id, text.instance_variable_get(:@index)]
    assert map[text].equal?(text) && pooled.equal?(-text.sub("text", "pooled"))
  end
  assert map.keys.all?(/\Atext \d+ \d+\z/)
end
