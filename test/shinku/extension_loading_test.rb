# frozen_string_literal: true

require_relative "../test_helper"

def with_library(source)
  with_temp_dir do |folder|
    File.write("#{folder}/probe.c", source)
    assert system("cc", "-shared", "-fPIC", "-I#{RbConfig::CONFIG["rubyhdrdir"]}", "probe.c", "-o", "probe.so", chdir: folder)
    yield "#{folder}/probe.so"
  end
end

test "a function that Shinku lacks is named when the extension is required" do
  with_library(<<~C) { |path| assert_raises(LoadError, /undefined symbol: rb_absent/) { require path } }
    #include <ruby.h>
    void rb_absent(void);
    void later(void) { rb_absent(); }
    void Init_probe(void) {}
  C
end

test "an extension that was built against other headers is refused" do
  with_library(<<~C) { |path| assert_raises(LoadError, /another version of Shinku: rebuild it/) { require path } }
    void rb_define_module(const char*);
    void Init_probe(void) { rb_define_module("Probe"); }
  C
  refute defined?(Probe)
end

test "a file that is no extension raises LoadError" do
  with_library("void other(void) {}") do |path|
    assert_raises(LoadError, /Init_probe/) { require path }
    File.write(path = path.sub("probe", "text"), "text")
    assert_raises(LoadError) { require path }
  end
end

test "the executable exports all that the headers declare" do
  headers = Dir.glob("#{RbConfig::CONFIG["rubyhdrdir"]}/ruby/**/*.h").grep_v(/shorthands|digest/)
  declared = headers.flat_map { File.read(it).scan(/^(?!typedef|SHINKU_INLINE)\w[^#=\n]*?\b((?:rb|ruby|shinku)_\w+)\((?!\*)/) }
  exported = File.read("#{RbConfig::CONFIG["libdir"]}/exports.ld").scan(/PROVIDE\((\w+)/)
  assert declared.size > 700
  assert_equal [], declared - exported
end
