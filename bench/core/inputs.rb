# frozen_string_literal: true

# What the operations work on. It is the same on every Ruby, and `size` counts its words, numbers, lines or entries.
require "tmpdir"

SYLLABLES = %w[a be con de er for ing is ka lo men nu or pre qui re st the un ver wa xi yo ze].freeze
FOREIGN_WORDS = %w[naïve café Straße 東京 данные año].freeze

def generate(size, seed = 1)
  random = Random.new(seed)
  Array.new(size) { yield random, _1 }
end

def word(random) = Array.new(random.rand(1..4)) { SYLLABLES[random.rand(SYLLABLES.size)] }.join

def words(size, seed = 1) = generate(size, seed) { |random, _| word(random) }
def integers(size, seed = 1) = generate(size, seed) { |random, _| random.rand(size * 4) }
def floats(size) = generate(size) { |random, _| random.rand * 1000 }
def names(size) = generate(size) { |random, index| "#{word(random)}_#{index}" }
def string_table(size) = names(size).each_with_index.to_h
def symbol_table(size) = string_table(size).transform_keys(&:to_sym)

def records(size)
  generate(size) { |random, id| { id:, name: word(random), age: random.rand(18..80), score: random.rand * 100 } }
end

# Sentences of eight words, each with a number, on a line of their own.
def prose(size)
  words(size).each_slice(8).with_index.map { |line, index| "#{line.join(" ").capitalize} #{index * 37}.\n" }.join
end

def foreign_prose(size)
  words(size).each_with_index.map { |text, index| index % 4 == 0 ? FOREIGN_WORDS[index / 4 % 6] : text }.join(" ")
end

def log_lines(size)
  generate(size) do |random, index|
    time = format("2025-03-%02d %02d:%02d:%02d", index % 28 + 1, index % 24, index % 60, random.rand(60))
    "#{time} #{%w[INFO INFO WARN ERROR][index % 4]} GET /#{word(random)}/#{index} by #{word(random)}@example.com"
  end
end

def with_file(contents)
  Dir.mktmpdir do |folder|
    File.write("#{folder}/input.txt", contents)
    yield "#{folder}/input.txt"
  end
end
