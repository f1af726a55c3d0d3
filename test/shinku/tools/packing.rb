# frozen_string_literal: true

require "fileutils"

# A file that starts with #! is made executable.
def write_files(folder, files)
  files.each do |name, text|
    FileUtils.mkdir_p(File.dirname("#{folder}/#{name}"))
    File.write("#{folder}/#{name}", text, perm: text.start_with?("#!") ? 0o755 : 0o644)
  end
end

# Returns what it prints, with no environment but the one given.
def run_packed_in(folder, program, *arguments, env: {})
  IO.popen(env, [*ENV.fetch("TEST_EMULATOR", nil), program, *arguments],
           chdir: folder, unsetenv_others: true, err: %i[child out], &:read).force_encoding(Encoding::UTF_8)
end

# From an empty folder, which must stay so.
def run_packed(program, *, env: {})
  with_temp_dir do |empty|
    output = run_packed_in(empty, program, *, env:)
    assert_equal [], Dir.children(empty)
    output
  end
end

EVALUATOR = "print(begin; eval(ARGV[0]); rescue SystemCallError; $!.class; end.inspect)"
PLAIN_ENVIRONMENT = { "LANG" => "C.UTF-8", "PATH" => "/usr/bin:/bin" }.freeze

# Packs the folder with a main.rb that prints the value of its argument, and removes the folder. An empty Gemfile keeps
# the executable small.
def pack_evaluator(folder, *options)
  write_files(folder, "main.rb" => EVALUATOR)
  write_files(folder, "Gemfile" => "") unless File.exist?("#{folder}/Gemfile")
  report, errors, status = run_ruby("--pack", "#{folder}/main.rb", *options, "-o", "#{folder} packed")
  assert status.success?, errors
  FileUtils.rm_r(folder)
  ["#{folder} packed", report]
end

def assert_values(program, folder, values, env = {})
  values.each do |code, expected|
    assert_equal expected.inspect.b, run_packed_in(folder, program, code, env: PLAIN_ENVIRONMENT.merge(env)).b, code
  end
end
