# frozen_string_literal: true

require_relative "property_helper"

def items(dice) = Array.new(dice.size) { dice.roll(3).zero? ? dice.roll(9).to_s : dice.roll(50) }
def span(model, dice) = [dice.roll(model.size + 1), dice.size]

steps = {
  push: ->(array, model, dice) { model.splice(model.size, 0, items(dice).each { array << _1 }) },
  unshift: ->(array, model, dice) { model.splice(0, 0, items(dice).tap { array.unshift(*_1) }) },
  concat: ->(array, model, _) { model.size > 400 ? model : model.splice(0, 0, model).tap { array.concat(array) } },
  shift: lambda do |array, model, dice|
    assert_equal model.first(count = dice.size), array.shift(count)
    model.splice(0, count, [])
  end,
  pop: lambda do |array, model, _|
    assert_equal model.to_a.last, array.pop
    model.part(0, [model.size - 1, 0].max)
  end,
  store: ->(array, model, dice) { model.splice(at = dice.roll(model.size + 1), 1, [array[at] = dice.roll(50)]) },
  splice: lambda do |array, model, dice|
    start, length = span(model, dice)
    model.splice(start, length, array[start, length] = items(dice))
  end,
  slice!: lambda do |array, model, dice|
    assert_equal model.part(*(where = span(model, dice))).to_a, array.slice!(*where)
    model.splice(*where, [])
  end,
  fill: lambda do |array, model, dice|
    start, length = span(model, dice)
    array.fill(7, start, length)
    model.splice(start, length, [7] * length)
  end,
  delete: lambda do |array, model, dice|
    dice.roll(50).then { |item| array.delete(item).then { Sequence.of(model.grep_v(item)) } }
  end,
  reverse!: ->(array, model, _) { array.reverse!.then { Sequence.of(model.reverse_each) } },
  uniq!: lambda do |array, model, _|
    array.uniq!.then { Sequence.of(model.each_with_index.filter_map { |x, at| x if model.find_index(x) == at }) }
  end,
  rotate!: ->(array, model, _) { array.rotate!.then { Sequence.of(model.drop(1).chain(model.first(1))) } },
  clear: ->(array, _, _) { array.clear.then { Sequence.of([]) } }
}

derivations = {
  dup: ->(array, model, _) { [array.dup, model] },
  replace: ->(array, model, dice) { [items(dice).replace(array), model] },
  slice: ->(array, model, dice) { span(model, dice).then { [array[*_1], model.part(*_1)] } },
  drop: ->(array, model, dice) { dice.size.then { [array.drop(_1), model.splice(0, _1, [])] } },
  plus: ->(array, model, dice) { items(dice).then { [_1 + array, model.splice(0, 0, _1)] } },
  minus: lambda do |array, model, dice|
    items(dice).then { |other| [array - other, Sequence.of(model.reject { other.include?(_1) })] }
  end
}

check = ->(array, model, context) { assert_equal model.to_a, array, context }
check_against_model("an Array acts as a list", start: proc { [[], Sequence.of([])] }, steps:, derivations:, check:)

property "sorting orders the elements, and keeps each", steps: 200 do |dice|
  numbers = Array.new(dice.size) { dice.roll(60) - 30 }
  [numbers, numbers.map(&:to_s), numbers.map { _1 * 0.5 }, numbers.map { _1 << 61 }].each do |list|
    sorted = list.sort
    assert(sorted.each_cons(2).all? { |left, right| left <= right })
    assert_equal list.tally, sorted.tally
    assert_equal [sorted] * 2, [list.sort_by(&:itself), list.sort { |left, right| right <=> left }.reverse]
    assert_equal [sorted.first, sorted.last], list.minmax
  end
end
