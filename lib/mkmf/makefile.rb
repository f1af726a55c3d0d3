# frozen_string_literal: true

# Writing the Makefile, and the header that can stand in for its -D options.
module MakeMakefile
  def create_header(header = "extconf.h")
    message("creating %s\n", header)
    lines = $defs.filter_map do |option|
      kind, name, value = option.match(/\A\s*-([DU])([^=]+)(?:=(.*))?/m)&.captures
      case kind
      when "U" then "#undef #{name}\n"
      when "D" then "#define #{name} #{value ? Shellwords.split(value).join(" ") : 1}\n"
      end
    end
    text = "#ifndef #{header.tr_cpp}\n#define #{header.tr_cpp}\n#{lines.join}#endif\n"
    File.write(header, text) unless File.file?(header) && File.read(header) == text
    $extconf_h = header
  end

  # The lines that set a Makefile's variables.
  def configuration(source_folder)
    definitions = $extconf_h ? "-DRUBY_EXTCONF_H=\\\"#{$extconf_h}\\\" -include #{$extconf_h}" : $defs.join(" ")
    variables = CONFIG.reject { |name, _| name == "DESTDIR" }.merge(build_variables).merge(
      "srcdir" => source_folder.unspace, "VPATH" => ["$(srcdir)", *$VPATH].join(":"), "RUBY" => $ruby.unspace,
      "INCFLAGS" => "-I. #{$INCFLAGS}", "CPPFLAGS" => "#{definitions} #{$CPPFLAGS}", "RUBY_EXTCONF_H" => $extconf_h,
      "DLDFLAGS" => "$(LDFLAGS) #{$DLDFLAGS}", "V" => "0", "Q" => "$(if $(filter 1,$(V)),,@)",
      "ECHO" => "$(if $(filter 1,$(V)),@:,@echo)", "COPY" => "cp", "RM_RF" => "rm -fr",
      "INSTALL_PROG" => "$(INSTALL) -m 0755", "empty" => ""
    )
    variables.map { |name, value| "#{name} = #{value}\n" }
  end

  def dummy_makefile(source_folder)
    [*configuration(source_folder), "\nall install static install-so install-rb clean distclean:\n\t@:\n"]
  end

  # The block may change the lines that come before the rules.
  def create_makefile(target, source_folder = nil)
    message("creating Makefile\n")
    $target = target
    folder = source_folder ? File.expand_path(source_folder, expand_command($srcdir)) : expand_command($srcdir)
    choose_sources(folder)
    lines = configuration(folder) + target_variables(target, folder)
    lines = yield(lines) if block_given?
    variables = Array(lines).join("\n").squeeze("\n")
    File.write("Makefile", "#{variables}\n\n#{makefile_rules(folder)}#{depend_rules(folder)}")
    $makefile_created = true
  end

  def choose_sources(folder)
    found = Dir.glob("*.{#{SRC_EXT.join(",")}}", base: folder)
    $objs ||= ($srcs ||= found).map { "#{File.basename(it, ".*")}.#{$OBJEXT}" }.uniq
    $objs = $objs.split if $objs.is_a?(String)
    $srcs ||= $objs.map { |object| found.find { File.basename(it, ".*") == File.basename(object, ".*") } || object }
  end

  def target_variables(target, folder)
    prefix, _, name = target.rpartition("/")
    uses_cxx = $srcs.any? { CXX_EXT.include?(File.extname(it)[1..]) }
    headers = Dir.glob("*.{#{HDR_EXT.join(",")}}", base: folder).map { "$(srcdir)/#{it}" }
    { "target_prefix" => prefix.empty? ? "" : "/#{prefix}", "TARGET" => name, "TARGET_NAME" => name,
      "TARGET_ENTRY" => "Init_#{name}", "DLLIB" => $objs.empty? ? "" : "$(TARGET).$(DLEXT)", "TARGET_SO" => "$(DLLIB)",
      "STATIC_LIB" => "$(TARGET).$(LIBEXT)", "SRCS" => $srcs.map { File.basename(it) }.join(" "),
      "OBJS" => $objs.join(" "), "HDRS" => headers.join(" "), **({ "LDSHARED" => "$(LDSHAREDXX)" } if uses_cxx),
      **install_dirs.to_h,
      "CLEANFILES" => $cleanfiles.join(" "), "DISTCLEANFILES" => $distcleanfiles.join(" ") }
      .map { |variable, value| "#{variable} = #{value}\n" }
  end

  def makefile_rules(folder) = <<~MAKE
    all: $(DLLIB)
    static: $(STATIC_LIB)
    install: install-so install-rb
    .PHONY: all static install install-so install-rb clean distclean

    install-so: $(DLLIB)
    #{install_command("$(DLLIB)", "$(RUBYARCHDIR)", "$(INSTALL_PROG)") unless $objs.empty?}
    install-rb:
    #{files_to_install(folder).map { |file, target| install_command(file, target, "$(INSTALL_DATA)") }.join}
    clean:
    \t-$(Q) $(RM) $(DLLIB) $(STATIC_LIB) $(OBJS) $(CLEANFILES)
    distclean: clean
    \t-$(Q) $(RM) Makefile mkmf.log $(RUBY_EXTCONF_H) $(DISTCLEANFILES)

    #{[*C_EXT, $ASMEXT].map { compile_rule(it, COMPILE_C) }.join}
    #{CXX_EXT.map { compile_rule(it, COMPILE_CXX) }.join}
    $(OBJS): $(HDRS) $(RUBY_EXTCONF_H) $(hdrdir)/ruby/config.h

    $(TARGET_SO): $(OBJS) Makefile
    \t$(ECHO) linking $@
    #{recipe(LINK_SO)}

    $(STATIC_LIB): $(OBJS)
    \t$(Q) $(AR) $(ARFLAGS) $@ $(OBJS)
  MAKE

  def compile_rule(extension, command) = <<~MAKE
    %.#{$OBJEXT}: %.#{extension}
    \t$(ECHO) compiling $<
    #{recipe(command)}
  MAKE

  # An extconf.rb may have added lines to a command.
  def recipe(commands) = commands.gsub(/^(?=.)/, "\t$(Q) ")

  def install_command(file, folder, tool) = "\t$(Q) $(MAKEDIRS) \"#{folder}\"\n\t$(Q) #{tool} #{file} \"#{folder}\"\n"

  # The extension's own `depend` file, less its mentions of CRuby's headers.
  def depend_rules(folder)
    path = File.join(folder, "depend")
    return unless File.file?(path)

    require "erb"
    rules = ERB.new(File.read(path), trim_mode: "%").result(binding)
    "\n#{rules.gsub(/\{\$\(\w+\)\}/, "").gsub(%r{\$\((?:arch_hdrdir|hdrdir|topdir|top_srcdir)\)/\S+}, "")}"
  end
end
