# frozen_string_literal: true

require_relative "property_helper"

# The model is the sequence of code points.
def codes(dice)
  alphabet = dice.pick([[97, 98, 32], [97, 98, 32], [97, 0xE9, 0x8A9E, 0x1F600]])
  Array.new(dice.size) { dice.pick(alphabet) }
end

def text_of(codes) = codes.to_a.pack("U*")
def span(model, dice) = [dice.roll(model.size + 1), dice.size]

steps = {
  append: ->(text, model, dice) { model.splice(model.size, 0, codes(dice).tap { text << text_of(_1) }) },
  append_codes: ->(text, model, dice) { model.splice(model.size, 0, codes(dice).each { text << _1 }) },
  append_itself: ->(text, model, _) { model.size > 400 ? model : model.splice(0, 0, model).tap { text << text } },
  prepend: ->(text, model, dice) { model.splice(0, 0, codes(dice).tap { text.prepend(text_of(_1)) }) },
  insert: lambda do |text, model, dice|
    model.splice(at = dice.roll(model.size + 1), 0, codes(dice).tap { text.insert(at, text_of(_1)) })
  end,
  splice: lambda do |text, model, dice|
    start, length = span(model, dice)
    model.splice(start, length, codes(dice).tap { text[start, length] = text_of(_1) })
  end,
  slice!: lambda do |text, model, dice|
    assert_equal text_of(model.part(*(where = span(model, dice)))), text.slice!(*where)
    text.force_encoding("BINARY").force_encoding("UTF-8") unless defined?(Shinku) # CRuby keeps a stale ascii_only?.
    model.splice(*where, [])
  end,
  chop!: ->(text, model, _) { text.chop!.then { model.part(0, [model.size - 1, 0].max) } },
  lstrip!: ->(text, model, _) { text.lstrip!.then { Sequence.of(model.drop_while { |code| code == 32 }) } },
  tr!: lambda do |text, model, _|
    text.tr!("aé", "éa").then { Sequence.of(model.map { |code| { 97 => 0xE9, 0xE9 => 97 }.fetch(code, code) }) }
  end,
  gsub!: ->(text, model, _) { text.gsub!(/[^ab]/, "").then { Sequence.of(model.grep(97..98)) } },
  squeeze!: ->(text, model, _) { text.squeeze!.then { Sequence.of(model.chunk(&:itself).map(&:first)) } },
  reverse!: ->(text, model, _) { text.reverse!.then { Sequence.of(model.reverse_each) } },
  force_encoding: lambda do |text, model, _|
    text.force_encoding("BINARY").tap(&:size).force_encoding("UTF-8").then { model }
  end,
  index: lambda do |text, model, dice|
    wanted = codes(dice).first(3) << 97
    places = model.each_cons(wanted.size).with_index.filter_map { |part, at| at if part == wanted }
    assert_equal places.values_at(0, -1, 0),
                 [text.index(text_of(wanted)), text.rindex(text_of(wanted)), text =~ /#{text_of(wanted)}/]
    model
  end,
  clear: ->(text, _, _) { text.clear.then { Sequence.of([]) } }
}

derivations = {
  dup: ->(text, model, _) { [text.dup, model] },
  replace: ->(text, model, dice) { [text_of(codes(dice)).replace(text), model] },
  slice: ->(text, model, dice) { span(model, dice).then { [text[*_1], model.part(*_1)] } },
  tail: ->(text, model, dice) { dice.roll(model.size + 1).then { [text[_1..], model.splice(0, _1, [])] } },
  interpolate: ->(text, model, dice) { codes(dice).then { ["#{text_of(_1)}#{text}", model.splice(0, 0, _1)] } },
  split: ->(text, model, _) { [text.split(/ /, -1).join(" ").force_encoding("UTF-8"), model] },
  encode: ->(text, model, _) { [text.encode("UTF-16BE").encode("UTF-8"), model] }
}

check = lambda do |text, model, context|
  assert_equal [model.to_a, model.size, model.all?(..127), true, text_of(model).hash],
               [text.codepoints, text.size, text.ascii_only?, text.valid_encoding?, text.hash], context
end
check_against_model("a String acts as a list", start: proc { [+"", Sequence.of([])] }, steps:, derivations:, check:)
