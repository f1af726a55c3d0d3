# frozen_string_literal: true

require_relative "../../test_helper"
require_relative "packing"

SOURCES = {
  "deep.c" => "int deep(void) { return 40; }",
  "middle.c" => "int deep(void); int middle(void) { return deep() + 2; }",
  "tool.c" => %(#include <stdio.h>\nint middle(void); int main(int n, char** w) { printf("%d %s", middle(), w[1]); }),
  "native.c" => <<~'C'
    #define _GNU_SOURCE 1
    #include <dlfcn.h>
    #include <ruby.h>
    #include <stdio.h>
    #include <sys/inotify.h>
    #include <sys/stat.h>
    int middle(void);
    static VALUE answer(VALUE self) { return INT2FIX(middle()); }
    static VALUE size(VALUE self, VALUE path) {
      struct stat status;
      return stat(StringValueCStr(path), &status) == 0 ? INT2FIX(status.st_size) : Qnil;
    }
    static VALUE copy(VALUE self, VALUE from, VALUE to) {
      FILE *in = fopen(StringValueCStr(from), "r"), *out = fopen(StringValueCStr(to), "w");
      if (!in || !out) rb_sys_fail(0);
      for (int byte; (byte = fgetc(in)) != EOF;) fputc(byte, out);
      return INT2FIX(fclose(in) + fclose(out));
    }
    static VALUE call(VALUE self, VALUE path, VALUE name) {
      void* library = dlopen(StringValueCStr(path), RTLD_LAZY);
      return library ? INT2FIX(((int (*)(void))dlsym(library, StringValueCStr(name)))()) : Qnil;
    }
    static VALUE watch(VALUE self, VALUE path) {
      int (*add)(int, const char*, uint32_t) = dlsym(RTLD_DEFAULT, "inotify_add_watch");
      return add(inotify_init(), StringValueCStr(path), IN_CREATE) > 0 ? Qtrue : Qfalse;
    }
    void Init_native(void) {
      rb_define_global_function("c_watch", watch, 1);
      rb_define_global_function("answer", answer, 0);
      rb_define_global_function("c_size", size, 1);
      rb_define_global_function("c_copy", copy, 2);
      rb_define_global_function("c_call", call, 2);
    }
  C
}.freeze

# One library has a soname, and the other has none.
BUILD = <<~SH.freeze
  mkdir -p ports/lib lib libexec
  cc -shared -fPIC deep.c -o ports/lib/libdeep.so
  cc -shared -fPIC middle.c -Lports/lib -ldeep -Wl,-rpath,'$ORIGIN',-soname,libmiddle.so -o ports/lib/libmiddle.so
  cc -shared -fPIC deep.c -Ddeep=plugin -o lib/plugin.so
  link='-Lports/lib -lmiddle -Wl,-rpath-link,ports/lib,-rpath,$ORIGIN/../ports/lib'
  cc -shared -fPIC -I'#{RbConfig::CONFIG["rubyhdrdir"]}' native.c $link -Wl,-z,now -o lib/native.so
  cc tool.c $link -o libexec/tool
SH

with_temp_dir do |root|
  program = nil
  gem = "/.packed/lib/gems/4.0.0/gems/native-1"
  folder = FileUtils.mkdir("#{root}/wörk here").first

  test "a gem's own libraries are packed, and not asked of the system" do
    specification = "Gem::Specification.new('native', '1') { _1.summary = _1.author = 'x' }"
    script = "#!/usr/bin/env ruby\nrequire 'word'; print WORD, __dir__[-3..], *ARGV"
    write_files("#{root}/native", "native.gemspec" => specification, "exe/script" => script,
                                  "lib/word.rb" => "WORD = :packed", "lib/broken.so" => "\x7fELF\x02\x01",
                                  "exe/shell" => "#!/bin/sh\necho shell $1", **SOURCES)
    assert system("sh", "-ec", BUILD, chdir: "#{root}/native")
    write_files("#{root}/äpp", "Gemfile" => "gem 'native', path: '../native'", "data/wört 1" => "text")
    program, report = pack_evaluator("#{root}/äpp", "--pack-writable=out")
    assert !report.match?(/libmiddle|libdeep/), report
    FileUtils.rm_r("#{root}/native")
    assert_values(program, folder, "require 'native'; answer" => 42)
  end

  test "C code reads, writes and loads packed files" do
    values = { 'c_size("/.packed/app/data/wört 1")' => 4, 'c_size("/.packed/app/none")' => nil,
               'c_copy("/.packed/app/data/wört 1", "/.packed/app/out/copy") && c_size("/.packed/app/out/copy")' => 4,
               'c_copy("/.packed/app/out/copy", "plain") && File.read("plain")' => "text",
               'c_copy("plain", "/.packed/app/data/new")' => Errno::EROFS,
               "c_call('#{gem}/lib/plugin.so', 'plugin')" => 40, "c_call('#{gem}/lib/none.so', '')" => nil,
               '%w[data none].map { c_watch("/.packed/app/#{_1}") }' => [true, false],
               "c_call('libc.so.6', 'getpid') == $$" => true }
    assert_values(program, folder, values.transform_keys { "require 'native'; #{_1}" })
    assert_equal "text", File.read("#{folder}/out/copy")
  end

  test "packed programs and scripts start, with a shell or without" do
    assert_values(program, folder,
                  "IO.popen(['#{gem}/libexec/tool', 'a b'], &:read)" => "42 a b",
                  "`#{gem}/libexec/tool c | cat`" => "42 c", "`#{gem}/exe/shell d`" => "shell d\n",
                  "`#{gem}/exe/script e`" => "packedexee", "`true && A=1 '#{gem}/exe/script' f 2>&1`" => "packedexef",
                  "IO.popen(['./script'], chdir: '#{gem}/exe', close_others: true, &:read)" => "packedexe",
                  "IO.popen([{ 'PATH' => '#{gem}/exe' }, 'shell'], &:read)" => "shell\n",
                  "IO.popen(['cat', '/.packed/app/data/wört 1'], &:read)" => "text",
                  %q(`cat "/.packed/app/data/wört 1" /.packed/app/data/wört\\\\ 1`) => "texttext",
                  "'ab' =~ /b/; eval('`#{gem}/exe/shell`', TOPLEVEL_BINDING) + `#{gem}/exe/shell` + $`" =>
                    "shell\nshell\na",
                  "spawn('#{gem}/exe/none')" => Errno::ENOENT, "spawn('#{gem}/lib/word.rb')" => Errno::EACCES)
    assert_equal "42 g", run_packed(program, "exec '#{gem}/libexec/tool', 'g'")
  end

  test "RbConfig.ruby is a Ruby with the pack's library and gems" do
    values = { "IO.popen([RbConfig.ruby, '-rjson', '-rword', '-e', 'print [WORD].to_json'], &:read)" => '["packed"]',
               '`echo "print 1 + 1" | #{RbConfig.ruby} -`' => "2",
               '`env #{RbConfig.ruby} /.packed/app/main.rb Process.argv0`' => '"/.packed/app/main.rb"',
               %q(IO.popen([Gem.ruby, "-e", "exec RbConfig.ruby, '-e', 'print 3'"], &:read)) => "3",
               'IO.popen([{ "RUBYOPT" => "-rword" }, RbConfig.ruby, "-e", "print WORD"], &:read)' => "packed",
               'IO.popen([{ "R" => RbConfig.ruby }, "sh", "-c", "$R -e print\\\\ 4"], &:read)' => "4",
               'File.write("s", "#!#{RbConfig.ruby}\nprint 5", perm: 0o755) && `./s`' => "5",
               'IO.popen([Process.argv0, "6"], &:read)' => "6" }
    assert_values(program, folder, values, "RUBYOPT" => "-rnot_there")
  end
end
