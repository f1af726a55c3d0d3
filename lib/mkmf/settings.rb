# frozen_string_literal: true

# The constants and global variables that an extconf.rb reads and changes.
module MakeMakefile
  CONFIG = RbConfig::MAKEFILE_CONFIG
  ORIG_LIBPATH = ENV.fetch("LIB", nil)
  C_EXT = %w[c].freeze
  CXX_EXT = %w[cc cxx cpp].freeze
  SRC_EXT = C_EXT + CXX_EXT
  HDR_EXT = %w[h hpp].freeze
  CONFTEST = "conftest"
  CONFTEST_C = "#{CONFTEST}.c".freeze
  CONFTEST_CXX = "#{CONFTEST}.cc".freeze
  CPPOUTFILE = "-o #{CONFTEST}.i".freeze
  UNIVERSAL_INTS = ["int", "short", "long", "long long"].freeze
  COMPILE_C = +"$(CC) $(INCFLAGS) $(CPPFLAGS) $(CFLAGS) -o $@ -c $<"
  COMPILE_CXX = +"$(CXX) $(INCFLAGS) $(CPPFLAGS) $(CXXFLAGS) -o $@ -c $<"
  ASSEMBLE_C = +"$(CC) $(INCFLAGS) $(CPPFLAGS) $(CFLAGS) -o $@ -S $<"
  ASSEMBLE_CXX = +"$(CXX) $(INCFLAGS) $(CPPFLAGS) $(CXXFLAGS) -o $@ -S $<"
  COMPILE_RULES = %w[.%s.%s:].freeze
  RULE_SUBST = EXPORT_PREFIX = nil
  CSRCFLAG = ""
  MAIN_DOES_NOTHING = "int main(int argc, char **argv) { return !!argv[argc]; }"
  COMMON_HEADERS = +"#include \"ruby.h\"\n"
  COMMON_LIBS = [] # rubocop:disable Style/MutableConstant
  LIBARG, LIBPATHFLAG, RPATHFLAG, OUTFLAG, COUTFLAG =
    CONFIG.values_at("LIBARG", "LIBPATHFLAG", "RPATHFLAG", "OUTFLAG", "COUTFLAG")
  LINK_SO = +"$(LDSHARED) -o $@ $(OBJS) $(LIBPATH) $(DLDFLAGS) $(LOCAL_LIBS) $(LIBS)"
  TRY_LINK = +"$(CC) $(INCFLAGS) $(CPPFLAGS) $(CFLAGS) $(src) -o conftest $(LIBPATH) $(LDFLAGS) $(LOCAL_LIBS) $(LIBS)"
  TRY_LINK_CXX = TRY_LINK.sub("$(CC)", "$(CXX)").sub("$(CFLAGS)", "$(CXXFLAGS)")

  $mswin = $mingw = $cygwin = $netbsd = $haiku = $solaris = $nmake = $extmk = $extout = $static = nil
  $universal = $default_static = $dest_prefix_pattern = nil
  $extout_prefix = ""
  $ignore_error = " 2> /dev/null || true"
  $config_h = "$(arch_hdrdir)/ruby/config.h"
  $gnumake = true
  $srcdir = File.dirname($PROGRAM_NAME)
  $curdir = Dir.pwd
  $hdrdir = $topdir = $top_srcdir = $arch_hdrdir = RbConfig::CONFIG["rubyhdrdir"]
  $ruby = RbConfig.ruby
  $make = ENV.fetch("MAKE", "make")
  $OBJEXT, $LIBEXT, $EXEEXT, $ASMEXT = CONFIG.values_at("OBJEXT", "LIBEXT", "EXEEXT", "ASMEXT")
  $libdir, $rubylibdir, $archdir, $sitedir, $sitelibdir, $sitearchdir, $vendordir, $vendorlibdir, $vendorarchdir =
    CONFIG.values_at(*%w[lib rubylib arch site sitelib sitearch vendor vendorlib vendorarch].map { "#{it}dir" })

  def init_mkmf(config = CONFIG, _expanded = RbConfig::CONFIG)
    $CFLAGS, $CXXFLAGS, $CPPFLAGS, $LDFLAGS, $DLDFLAGS, $ARCH_FLAG =
      %w[CFLAGS CXXFLAGS CPPFLAGS LDFLAGS DLDFLAGS ARCH_FLAG].map do |name|
        with_config(name.downcase, arg_config(name, config[name])).dup
      end
    $optflags, $debugflags, $warnflags, $LIBS = %w[optflags debugflags warnflags LIBS].map { config[it].dup }
    $INCFLAGS = +"-I$(arch_hdrdir) -I$(srcdir)"
    $libs, $LOCAL_LIBS, $LIBRUBYARG, $LIBRUBYARG_STATIC, $LIBRUBYARG_SHARED = Array.new(5) { +"" }
    $defs, $LIBPATH, $DEFLIBPATH, $VPATH, $INSTALLFILES, $headers, $extso = Array.new(7) { [] }
    $cleanfiles, $distcleanfiles, $distcleandirs, $arg_config = Array.new(4) { [] }
    $NONINSTALLFILES = %w[*~ \#*# .#* *.bak *.orig *.rej *.l[ao] *.o]
    $objs = $srcs = $extconf_h = $preload = $target = $makefile_created = $enable_shared = nil
    $config_dirs = {}
    dir_config("opt")
  end

  def config_string(name, config = CONFIG)
    value = config[name]
    return if value.nil? || value.empty?

    block_given? ? yield(value) : value
  end

  # What a Makefile and a trial have in common. The values may refer to each other.
  def build_variables
    folders = { "srcdir" => $srcdir, "topdir" => $topdir, "hdrdir" => $hdrdir, "top_srcdir" => $top_srcdir,
                "arch_hdrdir" => $arch_hdrdir }
    { **folders.transform_values { it.to_s.unspace },
      "optflags" => $optflags, "debugflags" => $debugflags, "warnflags" => $warnflags,
      "INCFLAGS" => $INCFLAGS, "CPPFLAGS" => $CPPFLAGS, "CFLAGS" => "$(CCDLFLAGS) #{$CFLAGS} #{$ARCH_FLAG}",
      "CXXFLAGS" => "$(CCDLFLAGS) #{$CXXFLAGS} #{$ARCH_FLAG}",
      "LIBPATH" => libpathflag, "LDFLAGS" => $LDFLAGS,
      "LOCAL_LIBS" => $LOCAL_LIBS, "LIBS" => "#{$libs} #{$LIBS}" }
  end

  def libpathflag(folders = $DEFLIBPATH | $LIBPATH)
    folders.map { " #{LIBPATHFLAG % it.quote}#{" #{RPATHFLAG % it.quote}" unless it == "."}" }.join
  end

  def libpath_env
    folders = [*($DEFLIBPATH | $LIBPATH), *ENV.fetch(CONFIG["LIBPATHENV"], nil)]
    { CONFIG["LIBPATHENV"] => folders.map { expand_command(it) }.join(":") }
  end

  def env_quote(environment) = environment.map { |name, value| "#{name}=#{value.quote}" }
  def each_compile_rules(&) = COMPILE_RULES.each(&)
  def winsep(path) = path.tr("/", "\\")
  def mkintpath(path) = path
  def append_library(libraries, name) = "#{LIBARG % name} #{libraries}"
  def split_libs(*lists) = lists.flat_map { it.split(/\s+(?=-|\z)/) }
  def merge_libs(*lists) = lists.flatten.reverse.uniq.reverse
  def rm_f(*patterns, **) = FileUtils.rm_f(Dir[*patterns.flatten], **)
  def rm_rf(*patterns, **) = FileUtils.rm_rf(Dir[*patterns.flatten], **)
  def relative_from(path, base) = path.start_with?("/", "$") ? path : File.join(base, path)

  def modified?(target, times)
    changed = File.mtime(target) if File.exist?(target)
    changed if changed && Array(times).all? { it <= changed }
  end
end
