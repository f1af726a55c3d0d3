# frozen_string_literal: true

# The options of the command line, and the tools that find a library's folders.
module MakeMakefile
  $configure_args = (Shellwords.split(ENV.fetch("CONFIGURE_ARGS", "")) + ARGV).to_h do |argument|
    name, value = argument.split("=", 2)
    name = name.to_s.tr("_", "-")
    [name.match?(/\A[a-z]/) ? "--#{name}" : name, value || true]
  end
  $srcdir = $configure_args.fetch("--srcdir", $srcdir)
  { "srcdir" => $srcdir, "hdrdir" => $hdrdir }.each { |name, folder| CONFIG[name] = RbConfig::CONFIG[name] = folder }

  def arg_config(name, default = nil, &fallback)
    $configure_args.fetch(name.tr("_", "-")) { fallback ? yield(name, default) : default }
  end

  def with_config(name, default = nil)
    name = name.sub(/\A--with[-_]/, "")
    value = arg_config("--with-#{name}") do
      next false if arg_config("--without-#{name}")

      block_given? ? yield(name, default) : default
    end
    { "yes" => true, "no" => false }.fetch(value, value)
  end

  def enable_config(name, default = nil)
    return true if arg_config("--enable-#{name}")
    return false if arg_config("--disable-#{name}")

    block_given? ? yield(name, default) : default
  end

  # Adds the folders of --with-NAME-dir, -include and -lib, and returns those for headers and for libraries.
  def dir_config(name, headers = nil, libraries = nil)
    $config_dirs[[name, headers, libraries]] ||= begin
      prefixes = with_config("#{name}-dir", (headers unless libraries))
      prefixes = prefixes.split(":") if prefixes.is_a?(String)
      headers = libraries = nil if prefixes
      includes, folders = { "include" => headers, "lib" => libraries }.map do |kind, default|
        given = with_config("#{name}-#{kind}", default)
        next given.split(":") if given.is_a?(String)

        Array(given).grep(String) + Array(prefixes).grep(String).map { "#{it}/#{kind}" }
      end
      $CPPFLAGS = [*(includes.map { "-I#{it}".quote } - $CPPFLAGS.split), $CPPFLAGS].join(" ")
      $LIBPATH = folders | $LIBPATH
      [includes, folders].map { it.join(":") unless it.empty? }
    end
  end

  def find_executable0(name, path = nil)
    candidates = name.include?("/") ? [name] : (path || ENV.fetch("PATH", "")).split(":").map { File.join(it, name) }
    candidates.find { File.file?(it) && File.executable?(it) }
  end

  def find_executable(name, path = nil) = checking_for(checking_message(name, path)) { find_executable0(name, path) }

  # With options, returns what the tool prints for them. Otherwise adds the package's flags, and returns those.
  def pkg_config(package, *options)
    checking_for("pkg-config for #{package}") do
      ask = package_tool(package) or next
      next ask.call(*options) if options.any?
      next unless (link_flags = ask.call("libs")) && try_ldflags(link_flags)

      includes, compile_flags = ask.call("cflags").split.partition { it.start_with?("-I") }.map { it.join(" ") }
      libraries, link_flags = link_flags.split.partition { it.start_with?("-l") }.map { it.join(" ") }
      $INCFLAGS += " #{includes}"
      $CFLAGS += " #{compile_flags}"
      $CXXFLAGS += " #{compile_flags}"
      $LDFLAGS += " #{link_flags}"
      $libs += " #{libraries}"
      ["#{includes} #{compile_flags}".strip, link_flags, libraries]
    end
  end

  # A lambda that takes options and gives the tool's answer, or nil if no tool knows the package.
  def package_tool(package)
    folders = dir_config(package).last.to_s.split(":").map { "#{it}/pkgconfig" }
    environment = { "PKG_CONFIG_PATH" => [*folders, *ENV.fetch("PKG_CONFIG_PATH", nil)].join(":") }
    general = $PKGCONFIG ||= with_config("pkg-config", CONFIG["PKG_CONFIG"])
    command = with_config("#{package}-config")
    command ||= [general, package] if general && xsystem([environment, general, "--exists", package])
    command ||= find_executable0("#{package}-config") or return
    lambda do |*options|
      answer = xpopen([environment, *command, *options.map { "--#{it}" }], err: Logging.log_open, &:read)
      answer.strip if Process.last_status.success?
    end
  end
end
