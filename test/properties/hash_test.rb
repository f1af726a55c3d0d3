# frozen_string_literal: true

require_relative "property_helper"

# Its hash code says almost nothing.
Colliding = Struct.new(:number) { def hash = number % 2 }

def key(dice)
  number = dice.size % 40
  dice.pick([number, number.to_s, :"k#{number}", number.to_f, [number], number << 64, Colliding.new(number)])
end

# The model is the sequence of pairs.
def position(model, key) = model.find_index { |known, _| known.eql?(key) }
def stored(model, key, value) = model.splice(position(model, key) || model.size, 1, [[key, value]])
def without(model) = Sequence.of(model.reject { yield(*_1) })

steps = {
  store: lambda do |hash, model, dice|
    (dice.size % 50).times.inject(model) { |pairs, value| stored(pairs, added = key(dice), hash[added] = value) }
  end,
  delete: lambda do |hash, model, dice|
    gone, value = dice.pick([*model, [:absent, nil]])
    assert_equal value, hash.delete(gone)
    without(model) { |known, _| known.eql?(gone) }
  end,
  shift: ->(hash, model, _) { assert_equal(model.first, hash.shift).then { model.splice(0, 1, []) } },
  reject!: lambda do |hash, model, _|
    hash.reject! { |_, value| value.odd? }.then { without(model) { |_, value| value.odd? } }
  end,
  delete_in_each: lambda do |hash, model, _|
    hash.each { |known, value| hash.delete(known) if value > 2 }
    without(model) { |_, value| value > 2 }
  end,
  transform_values!: lambda do |hash, model, _|
    hash.transform_values!(&:succ).then { Sequence.of(model.map { |known, value| [known, value + 1] }) }
  end,
  find: lambda do |hash, model, dice|
    assert_equal !position(model, wanted = key(dice)).nil?, hash.key?(wanted)
    model
  end,
  rehash: ->(hash, model, _) { hash.rehash.then { model } },
  clear: ->(hash, _, _) { hash.clear.then { Sequence.of([]) } }
}

derivations = {
  dup: ->(hash, model, _) { [hash.dup, model] },
  replace: ->(hash, model, _) { [{ old: 1 }.replace(hash), model] },
  merge: ->(hash, model, dice) { key(dice).then { [hash.merge(_1 => 0), stored(model, _1, 0)] } },
  splat: ->(hash, model, dice) { key(dice).then { [{ **hash, _1 => 0 }, stored(model, _1, 0)] } },
  except: lambda do |hash, model, dice|
    key(dice).then { |gone| [hash.except(gone), without(model) { |known, _| known.eql?(gone) }] }
  end
}

check = lambda do |hash, model, context|
  assert model.to_a.eql?(hash.to_a), context
  assert_equal [model.size, model.map(&:last)], [hash.size, model.map { |known, _| hash[known] }], context
end
check_against_model("a Hash acts as a list", start: proc { [{}, Sequence.of([])] }, steps:, derivations:, check:)
