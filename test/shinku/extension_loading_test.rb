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

DEFINES_PROBE = <<~C
  void rb_define_module(const char*);
  void Init_probe(void) { rb_define_module("Probe"); }
C

# An empty library that has this name, and is gone by the time that the extension loads.
def with_library_linked_to(name, source, &)
  with_library("int unused;", "-Wl,-soname,#{name}") { with_library(source, "-Wl,--no-as-needed", it, &) }
end

test "an extension that was built for an earlier interface is refused" do
  with_library(%(const char mark[] = "<shinku extension interface 1>";\n#{DEFINES_PROBE})) do |path|
    assert_raises(LoadError, /another version of Shinku: rebuild it/) { require path }
  end
  refute defined?(Probe)
end

test "so is one for another version of Ruby" do
  with_library_linked_to("libruby.so.3.4", DEFINES_PROBE) do |path|
    assert_raises(LoadError, /another Ruby's library/) { require path }
  end
  with_library(DEFINES_PROBE) do |path|
    Dir.mkdir(folder = "#{File.dirname(path)}/3.4")
    File.rename(path, "#{folder}/probe.so")
    assert_raises(LoadError, /another version of Ruby/) { require "#{folder}/probe.so" }
  end
  refute defined?(Probe)
end

test "so is one that is cut short" do
  with_library(DEFINES_PROBE) do |path|
    File.truncate(path, 1000)
    assert_raises(LoadError, /cut short/) { require path }
  end
end

test "one that is linked to CRuby's library gets Shinku in its place" do
  with_library_linked_to("libruby.so.4.0", DEFINES_PROBE.sub("Probe", "Linked")) { assert require(it) }
  assert defined?(Linked)
  refute File.read("/proc/self/maps").include?("libruby")
end

test "a file that is no extension raises LoadError" do
  with_library("void other(void) {}") do |path|
    assert_raises(LoadError, /Init_probe/) { require path }
    File.write(path = path.sub("probe", "text"), "text")
    assert_raises(LoadError) { require path }
  end
end

test "the executable exports all that the headers declare" do
  headers = Dir.glob("#{RbConfig::CONFIG["rubyhdrdir"]}/ruby/**/*.h").grep_v(/shorthands|digest|any_arguments|characters/)
  declaration = /^(?!typedef|SHINKU_INLINE)\w[^#=\n]*?\b((?:rb|ruby|shinku)_\w+)\((?!\*)/
  declared = headers.flat_map { File.read(it).scan(declaration) }
  exported = File.read("#{RbConfig::CONFIG["libdir"]}/exports.ld").scan(/PROVIDE\((\w+)/)
  assert declared.size > 700
  assert_equal [], declared - exported
end

test "no other thread gets in while an extension calls a slow function that is written in Ruby" do
  # Between defining a class and finishing it, this extension has rb_ext_resolve_symbol search the loaded features.
  program = <<~RUBY
    require "digest"
    $LOADED_FEATURES[0, 0] = ["padding.rb"] * 1_000_000
    other = Thread.new do
      nil until Digest.const_defined?(:SHA256, false)
      Digest::SHA256.hexdigest("")
    end
    require "digest/sha2.so"
    print other.value.size
  RUBY
  assert_equal "64", IO.popen([RbConfig.ruby, "--no-jit", "-e", program], err: %i[child out], &:read)
end
