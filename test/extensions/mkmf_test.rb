# frozen_string_literal: true

require_relative "../test_helper"

def build(files)
  with_temp_dir do |folder|
    files.each { |name, text| File.write("#{folder}/#{name}", text) }
    commands = [[RbConfig.ruby, "extconf.rb"], ["make", "install", "sitearchdir=out", "sitelibdir=out"]]
    printed = commands.map { IO.popen(it, chdir: folder, err: %i[child out], &:read) }.join
    assert File.exist?("#{folder}/out/probe.so"), printed
    yield folder, printed
  end
end

test "C++ chooses an overloaded method by its arity, even after the flags have been replaced" do
  source = <<~CPP
    #include <ruby.h>
    #if !defined(RUBY_H) || !defined(RUBY_ST_H) || !defined(RUBY_RUBY_H)
    #error
    #endif
    static int calls;
    struct Probe {
      void run() {}
      static VALUE run(VALUE) { return INT2FIX(++calls); }
      static VALUE count(int argc, const VALUE*, VALUE) { return INT2FIX(argc); }
    };
    extern "C" void Init_probe() {
      rb_define_global_function("probe_run", Probe::run, 0);
      rb_define_global_function("probe_count", Probe::count, -1);
    }
  CPP
  build("extconf.rb" => "require 'mkmf'; $CFLAGS = $CXXFLAGS = '-O1'; create_makefile 'probe'",
        "probe.cc" => source) do |folder|
    require "#{folder}/out/probe.so"
    assert_equal [1, 2], [probe_run, probe_count(7, 8)]
  end
end

test "a trial's options come before its file, and $INSTALLFILES go where the extension does" do
  extconf = <<~RUBY
    require "mkmf"
    puts "compiled as C++" if try_compile("template <class T> struct Box {};", "-x c++")
    $INSTALLFILES = [["probe.h", "$(archdir)"]]
    create_makefile "probe"
  RUBY
  build("extconf.rb" => extconf, "probe.c" => "void Init_probe(void) {}", "probe.h" => "") do |folder, printed|
    assert_match "compiled as C++", printed
    assert File.exist?("#{folder}/out/probe.h")
  end
end

test "including the C++ checks makes them the plain ones, and templates can take the API's functions" do
  extconf = <<~RUBY
    require "mkmf"
    include MakeMakefile["C++"]
    abort unless find_header("vector")
    create_makefile "probe"
  RUBY
  source = <<~CPP
    #include <ruby.h>
    template <class Function, class... Arguments>
    auto call(Function function, Arguments... arguments) { return function(arguments...); }
    static VALUE next(VALUE, VALUE number) {
      return call(RB_TEST, number) ? call(RB_UINT2NUM, call(RB_NUM2UINT, number) + 1) : call(RB_INT2NUM, -1);
    }
    extern "C" void Init_probe() {
      call(rb_define_singleton_method, rb_define_module("Templates"), "next", (VALUE(*)(ANYARGS))next, 1);
    }
  CPP
  build("extconf.rb" => extconf, "probe.cc" => source) do |folder|
    require "#{folder}/probe.so"
    assert_equal [42, -1], [Templates.next(41), Templates.next(nil)]
  end
end

test "with_cflags and its kin keep the flags only if the block succeeds" do
  program = <<~RUBY
    $CPPFLAGS = $CFLAGS = $LDFLAGS = "old"
    with_cppflags("a") { true }
    with_cflags("b") { print $CFLAGS }
    with_ldflags("c") { true }
    print $CPPFLAGS, $CFLAGS, $LDFLAGS
  RUBY
  assert_equal "baoldc", IO.popen([RbConfig.ruby, "-rmkmf", "-e", program], &:read)
end
