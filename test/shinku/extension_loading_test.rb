# frozen_string_literal: true

require_relative "../test_helper"

def with_library(source, *flags)
  with_temp_dir do |folder|
    File.write("#{folder}/probe.c", source)
    headers = RbConfig::CONFIG["rubyhdrdir"]
    assert system("cc", "-shared", "-fPIC", "-I#{headers}", *flags, "probe.c", "-o", "probe.so", chdir: folder)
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

test "another thread cannot enter an extension before its Init_ has ended" do
  with_library(<<~C) do |path|
    #include <ruby.h>
    #include <unistd.h>
    static VALUE is_ready = Qfalse;
    static VALUE ready(VALUE self) { return is_ready; }
    void Init_probe(void) {
      rb_define_global_function("probe_ready?", ready, 0);
      for (int turn = 0; turn < 20; turn++) {
        usleep(1000);
        rb_funcall(rb_mProcess, rb_intern("pid"), 0);
      }
      is_ready = Qtrue;
    }
  C
    user = Thread.new do
      nil until respond_to?(:probe_ready?, true)
      probe_ready?
    end
    require path
    assert user.value
  end
end

test "an extension that was built against other headers is refused" do
  with_library(<<~C) { |path| assert_raises(LoadError, /another version of Shinku: rebuild it/) { require path } }
    void rb_define_module(const char*);
    void Init_probe(void) { rb_define_module("Probe"); }
  C
  refute defined?(Probe)
end

test "so is one for another version of the interface" do
  with_library(<<~C) { |path| assert_raises(LoadError, /gem pristine/) { require path } }
    #include <ruby/config.h>
    #undef SHINKU_INTERFACE_VERSION
    #define SHINKU_INTERFACE_VERSION "0"
    #include <ruby.h>
    void Init_probe(void) { rb_define_module("Probe"); }
  C
  refute defined?(Probe)
end

test "one that is built without the headers needs only the linker's flags" do
  with_library(<<~C, *RbConfig::CONFIG["DLDFLAGS"].split) { |path| assert require(path) }
    void rb_define_module(const char*);
    void Init_probe(void) { rb_define_module("Headless"); }
  C
  assert defined?(Headless)
end

test "a file that is no extension raises LoadError" do
  with_library("void other(void) {}") do |path|
    assert_raises(LoadError, /Init_probe/) { require path }
    File.write(path = path.sub("probe", "text"), "text")
    assert_raises(LoadError) { require path }
  end
end

test "the executable exports all that the headers declare" do
  headers = Dir.glob("#{RbConfig::CONFIG["rubyhdrdir"]}/ruby/**/*.h").grep_v(/shorthands|digest|any_arguments/)
  declaration = /^(?!typedef|SHINKU_INLINE)\w[^#=\n]*?\b((?:rb|ruby|shinku)_\w+)\((?!\*)/
  declared = headers.flat_map { File.read(it).scan(declaration) }
  exported = File.read("#{RbConfig::CONFIG["libdir"]}/exports.ld").scan(/PROVIDE\((\w+)/)
  assert declared.size > 700
  assert_equal [], declared - exported
end
