# frozen_string_literal: true

require_relative "../../test_helper"

# A program in a folder of its own, with its training.
class Trained
  include Test::Assertions

  attr_reader :folder

  def self.open(source, &) = new.within_folder(source, &)

  def within_folder(source)
    with_temp_dir do |folder|
      File.write("#{@folder = folder}/main.rb", source)
      yield self
    end
  end

  def shinku(*, **) = run_ruby(*, chdir: folder, flags: [], **)
  def bytes = File.binread("#{folder}/app.training")

  def train(*arguments, **)
    output, errors, status = shinku("--train=app.training", "main.rb", *arguments, **)
    assert_equal ["", true], [errors, status.success?]
    output
  end

  def compile = shinku("--compile", "main.rb", "--native=app.training", "-o", "main.rbc")

  # It must print what the interpreter does, with the JIT and without. Returns the statistics of the run without.
  def check(*arguments)
    expected, = shinku("--no-jit", "main.rb", *arguments)
    refute expected.empty?
    assert_equal expected, run_ruby("--native=app.training", "main.rb", *arguments, chdir: folder).first
    output, errors = shinku("--no-jit", "--jit-stats", "--native=app.training", "main.rb", *arguments)
    assert_equal expected, output, "with #{arguments}"
    Trained.statistics_in(errors)
  end

  def self.statistics_in(text)
    labels = { compiled: "functions compiled", loaded: "native functions and loops loaded",
               refused: "native functions and loops refused", exits: "exits for a failed speculation" }
    labels.transform_values { Integer(text[/(\d+)  #{_1}$/, 1]) }
  end
end
