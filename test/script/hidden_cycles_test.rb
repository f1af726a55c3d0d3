# frozen_string_literal: true

require_relative "script_helper"
require_relative "../../script/support/lint/hidden_cycles"

USER = "namespace shinku { extern int depth; int trace(int); int mark() { return trace(depth); } }"
DEFINER = "namespace shinku { int depth; int trace(int count) { return count; } }"
HOOKS = "// Defined in runtime/:\n\n// Not mark().\n[[gnu::cold]] int trace(int count);\nextern int depth;\n"

# The symbols that the lint objects to when one folder uses what another defines.
def cycles(user, definer, headers = {})
  with_files("user.cpp" => USER, "definer.cpp" => DEFINER) do |folder|
    assert system("g++", "-c", "user.cpp", "definer.cpp", chdir: folder)
    sources = { "#{folder}/user.o" => "src/#{user}/user.cpp", "#{folder}/definer.o" => "src/#{definer}/definer.cpp" }
    Lint::HiddenCycles.violations(sources, headers).map { _1[/shinku::(\w+)/, 1] }.sort
  end
end

test "a folder may use what it defines itself, and what lies beneath it" do
  assert_equal [], cycles("heap", "heap")
  assert_equal [], cycles("runtime", "heap")
end

test "a function or variable that is defined above its user is a cycle" do
  assert_equal %w[depth trace], cycles("heap", "runtime")
end

test "a hook may be defined above its user" do
  assert_equal [], cycles("heap", "runtime", "src/heap/hooks.h" => HOOKS)
  assert_equal [], cycles("bytecode", "runtime", "src/heap/hooks.h" => HOOKS)
end

test "a hook must be listed under the folder that defines it" do
  assert_equal %w[depth trace], cycles("heap", "jit", "src/heap/hooks.h" => HOOKS)
end

test "a comment makes no hook, nor does a header above the user" do
  assert_equal %w[trace], cycles("heap", "runtime", "src/heap/hooks.h" => HOOKS.sub("[[", "// [["))
  assert_equal %w[depth trace], cycles("text", "runtime", "src/heap/hooks.h" => HOOKS)
end
