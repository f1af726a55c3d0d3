# frozen_string_literal: true

require_relative "../../test_helper"

PROGRAM = <<~'RUBY'
  def fail_here = raise("no")
  puts [__FILE__ == $0, "#{__FILE__}", File.basename(__dir__), "é".encoding, 2**70, ARGV.join].join(" ")
  puts((fail_here rescue $!.backtrace.first))
  print DATA.read if defined?(DATA)
  __END__
  the data
RUBY
HEADER_BYTES = 56

# Yields the folder of app.rbc, whose source is gone.
def compiled(program = PROGRAM)
  with_temp_dir do |parent|
    Dir.mkdir(folder = "#{parent}/place")
    File.write("#{parent}/app.rb", program)
    assert_equal ["", ""], run_ruby("--compile", "app.rb", "-o", "place/app.rbc", chdir: parent).first(2)
    File.delete("#{parent}/app.rb")
    yield folder
  end
end

test "a compiled file runs and loads without its source" do
  compiled do |folder|
    assert_equal "true app.rbc place UTF-8 #{2**70} xy\napp.rbc:1:in 'Object#fail_here'\nthe data\n",
                 run_ruby("app.rbc", "x", "y", chdir: folder).first
    assert_match(%r{\Afalse \./app.rbc place .*app.rbc:1:in}m, run_ruby("-e", "load './app.rbc'", chdir: folder).first)
    refute File.binread("#{folder}/app.rbc").include?("def fail_here")
  end
end

test "a build with another compiler compiles the source in it" do
  # Written by an earlier build, from: puts "#{File.basename(__FILE__)} #{DATA.read}", and "data" after __END__.
  assert_equal "earlier.rbc data\n", run_ruby("#{__dir__}/fixtures/earlier.rbc").first
end

test "a file that is truncated, corrupted or newer is refused as that" do
  compiled do |folder|
    whole = File.binread("#{folder}/app.rbc")
    flipped = ->(at) { whole.dup.tap { _1.setbyte(at, _1.getbyte(at) ^ 4) } }
    refusal = lambda do |bytes|
      File.binwrite("#{folder}/bad.rbc", bytes)
      assert_raises(LoadError) { load "#{folder}/bad.rbc" }.message
    end
    [0, 3, 20, HEADER_BYTES, 200, whole.size - 1].each { assert_match "bad.rbc is truncated", refusal[whole[0, _1]] }
    [*0...HEADER_BYTES, 300, whole.size - 1].each { assert_match "bad.rbc is corrupted", refusal[flipped[_1]] }
    assert_match "bad.rbc is corrupted", refusal["#{whole}more"]
    assert_match "is from a newer Shinku: it has format 2", refusal[whole.dup.bytesplice(8, 8, [2, ~2].pack("l<2"))]
    _, errors, status = run_ruby("#{folder}/bad.rbc")
    assert_equal [1, 1], [status.exitstatus, errors.lines.size]
  end
end

test "a failed compile leaves the output as it was" do
  compiled do |folder|
    before = File.binread("#{folder}/app.rbc")
    File.write("#{folder}/app.rb", "def broken(")
    { %w[app.rb] => /app.rb:1: syntax error/, %w[none.rb -o app.rbc] => /No such file.*none.rb/,
      %w[app.rb -o app.rb] => /is the source/, %w[-o app.rbc] => /usage: shinku --compile/ }
      .each do |arguments, complaint|
      _, errors, status = run_ruby("--compile", *arguments, chdir: folder)
      assert_match complaint, errors
      assert_equal 1, status.exitstatus
    end
    assert_equal [before, %w[app.rb app.rbc]], [File.binread("#{folder}/app.rbc"), Dir.children(folder).sort]
  end
end

test "a compiled file is not taken for source" do
  with_temp_dir do |folder|
    File.write("#{folder}/app.rb", "1")
    run_ruby("--compile", "app.rb", chdir: folder)
    [%w[--compile app.rbc -o other.rbc], %w[--dump=ast app.rbc]].each do |arguments|
      assert_equal "shinku: app.rbc is compiled: name its source\n", run_ruby(*arguments, chdir: folder)[1]
    end
  end
end
