# frozen_string_literal: true

# How this Ruby was built and where it is installed. The folders follow the executable, so it can be moved.
module RbConfig
  TOPDIR = File.expand_path("../..", __dir__)
  DESTDIR = ""

  major, minor, teeny = RUBY_VERSION.split(".")
  cpu, os = RUBY_PLATFORM.split("-", 2)
  vendor = cpu == "x86_64" ? "pc" : "unknown"

  # As a Makefile would have them, with references to each other.
  MAKEFILE_CONFIG = {
    "DESTDIR" => DESTDIR, "MAJOR" => major, "MINOR" => minor, "TEENY" => teeny, "PATCHLEVEL" => RUBY_PATCHLEVEL.to_s,
    "ruby_version" => "$(MAJOR).$(MINOR).0", "RUBY_API_VERSION" => "$(MAJOR).$(MINOR)",
    "RUBY_PROGRAM_VERSION" => RUBY_VERSION, "RUBY_BASE_NAME" => RUBY_ENGINE, "RUBY_SO_NAME" => "$(RUBY_BASE_NAME)",
    "RUBY_INSTALL_NAME" => "$(RUBY_BASE_NAME)", "ruby_install_name" => "$(RUBY_BASE_NAME)",
    "RUBYW_INSTALL_NAME" => "", "rubyw_install_name" => "", "RUBY_VERSION_NAME" => "$(RUBY_BASE_NAME)-$(ruby_version)",
    "THREAD_MODEL" => "pthread", "UNICODE_VERSION" => "17.0.0", "UNICODE_EMOJI_VERSION" => "17.0",
    "modular_gc_dir" => "",

    "arch" => RUBY_PLATFORM, "sitearch" => "$(arch)",
    **%w[build host target].flat_map do |role|
      [[role, "#{cpu}-#{vendor}-#{os}-gnu"], ["#{role}_cpu", cpu], ["#{role}_vendor", vendor],
       ["#{role}_os", "#{os}-gnu"], ["#{role}_alias", ""]]
    end.to_h,
    "build_alias" => "", "host_alias" => "", "target_alias" => "",
    "target_os" => os, "CROSS_COMPILING" => "no", "configure_args" => "",

    "prefix" => TOPDIR, "exec_prefix" => "$(prefix)", "bindir" => "$(prefix)/bin", "libdir" => "$(prefix)/lib",
    "libdirname" => "libdir", "includedir" => "$(prefix)/include", "datarootdir" => "$(prefix)/share",
    "datadir" => "$(datarootdir)", "sbindir" => "$(prefix)/sbin", "libexecdir" => "$(prefix)/libexec",
    "mandir" => "$(datadir)/man", "ridir" => "$(datadir)/ri", "sysconfdir" => "/etc", "localstatedir" => "/var",
    "rubylibprefix" => "$(libdir)", "rubylibdir" => "$(libdir)/stdlib", "rubyarchdir" => "$(libdir)/shinku",
    "archdir" => "$(rubyarchdir)", "topdir" => "$(rubyarchdir)",
    "sitedir" => "$(libdir)/site_ruby", "sitelibdir" => "$(sitedir)/$(ruby_version)",
    "sitearchdir" => "$(sitelibdir)/$(sitearch)",
    "vendordir" => "$(libdir)/vendor_ruby", "vendorlibdir" => "$(vendordir)/$(ruby_version)",
    "vendorarchdir" => "$(vendorlibdir)/$(sitearch)",

    "EXEEXT" => "", "EXECUTABLE_EXTS" => "", "OBJEXT" => "o", "DLEXT" => "so", "SOEXT" => "so", "LIBEXT" => "a",
    "LIBRUBY_A" => "lib$(RUBY_SO_NAME)-static.a", "LIBRUBY_SO" => "lib$(RUBY_SO_NAME).so", "LIBRUBY" => "$(LIBRUBY_A)",
    "ENABLE_SHARED" => "no", "LIBPATHENV" => "LD_LIBRARY_PATH", "PATH_SEPARATOR" => File::PATH_SEPARATOR,
    "SHELL" => "/bin/sh", "NULLCMD" => ":", "platform" => RUBY_PLATFORM, "PRELOADENV" => "LD_PRELOAD", "ASMEXT" => "S",

    # For building extensions. They link to no library of ours: the executable exports the API.
    "rubyhdrdir" => "$(includedir)", "rubyarchhdrdir" => "$(includedir)",
    "CC" => "gcc", "CXX" => "g++", "CPP" => "$(CC) -E", "GCC" => "yes", "LD" => "ld", "GNU_LD" => "yes", "AR" => "ar",
    "ARFLAGS" => "rcD", "RANLIB" => "ranlib", "NM" => "nm", "STRIP" => "strip -S -x", "PKG_CONFIG" => "pkg-config",
    "optflags" => "-O2", "debugflags" => "", "warnflags" => "-Wall -Wno-unused-function -Wno-maybe-uninitialized",
    "cflags" => "$(optflags) $(debugflags) $(warnflags)", "cxxflags" => "$(optflags) $(debugflags)", "cppflags" => "",
    "CFLAGS" => "$(cflags) -fPIC -fno-plt", "CXXFLAGS" => "$(cxxflags) -fPIC -fno-plt",
    "CPPFLAGS" => "$(DEFS) $(cppflags)", "DEFS" => "",
    "CCDLFLAGS" => "-fPIC", "ARCH_FLAG" => "", "OUTFLAG" => "-o ", "COUTFLAG" => "-o ", "WERRORFLAG" => "-Werror",
    "LDFLAGS" => "-L. -Wl,--no-as-needed", "DLDFLAGS" => "",
    "LDSHARED" => "$(CC) -shared", "LDSHAREDXX" => "$(CXX) -shared",
    "LIBS" => "-lm -lpthread", "DLDLIBS" => "-lc", "LIBARG" => "-l%s", "LIBPATHFLAG" => "-L%1$-s",
    "RPATHFLAG" => "-Wl,-rpath,%1$-s", "LIBRUBYARG" => "", "LIBRUBYARG_STATIC" => "", "LIBRUBYARG_SHARED" => "",
    "INSTALL" => "install -c", "INSTALL_PROGRAM" => "$(INSTALL)", "INSTALL_DATA" => "$(INSTALL) -m 644",
    "INSTALL_SCRIPT" => "$(INSTALL)", "AS" => "as", "OBJCOPY" => "objcopy", "OBJDUMP" => "objdump", "CSRCFLAG" => "",
    "CC_VERSION" => "$(CC) --version", "CPPOUTFILE" => "-o conftest.i", "SOLIBS" => "$(LIBS)", "MAINLIBS" => "$(LIBS)",
    "LN_S" => "ln -s", "RMDIR" => "rmdir --ignore-fail-on-non-empty", "RMALL" => "rm -fr",
    "MAKEDIRS" => "mkdir -p", "MKDIR_P" => "mkdir -p", "RM" => "rm -f", "CP" => "cp", "TOUCH" => "touch"
  }.transform_values(&:dup)

  # Replaces each $(name) and ${name} in the String itself.
  def self.expand(text, config = CONFIG)
    return text unless text.include?("$")

    expanded = text.gsub(/\$\$|\$\((\w+)\)|\$\{(\w+)\}/) do |reference|
      name = Regexp.last_match(1) || Regexp.last_match(2)
      next "$" unless name

      value = config[name] or next reference
      value.include?("$") ? expand(value.dup, config.except(name)) : value
    end
    expanded == text ? text : text.replace(expanded)
  end

  CONFIG = MAKEFILE_CONFIG.transform_values { |value| expand(value.dup, MAKEFILE_CONFIG) }

  def self.ruby = File.join(CONFIG["bindir"], CONFIG["ruby_install_name"] + CONFIG["EXEEXT"])
end

CROSS_COMPILING = nil unless defined?(CROSS_COMPILING)
