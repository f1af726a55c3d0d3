# frozen_string_literal: true

# Compiling, linking and running small programs. A block that is given to any of these may change the source.
module MakeMakefile
  # It defines each name that the executable exports, so that a trial links exactly if the extension would load.
  EXPORTS = File.join(RbConfig::CONFIG["libdir"], "exports.ld")

  def conftest_source = CONFTEST_C
  def compiler_and_flags = %w[$(CC) $(CFLAGS)]
  def link_template = TRY_LINK

  def expand_command(command)
    return command.map { it.is_a?(String) ? expand_command(it) : it } if command.is_a?(Array)

    RbConfig.expand(command.dup, CONFIG.merge(build_variables))
  end

  # With werror, a warning counts as failure.
  def xsystem(command, werror: false)
    printed = xpopen(command, err: %i[child out], &:read)
    Logging.message("%s", printed)
    Process.last_status.success? && !(werror && !printed.empty?)
  rescue SystemCallError => e
    Logging.message("%s\n", e.message)
    false
  end

  def xpopen(command, *, **, &)
    command = expand_command(command)
    Logging.message("%s\n", Array(command).grep(String).join(" "))
    IO.popen(command, *, **, &)
  end

  def cc_command(options = "") = compiler_command("#{options} -c #{conftest_source}")
  def cpp_command(output, options = "") = compiler_command("#{options} -E #{conftest_source} #{output}")
  def cc_config(_options = "") = RbConfig::CONFIG.merge(build_variables)

  def link_config(flags, options = "", folders = $DEFLIBPATH | $LIBPATH)
    cc_config.merge("src" => conftest_source, "LDFLAGS" => "#{$LDFLAGS} #{flags}", "LIBPATH" => libpathflag(folders),
                    "LIBS" => "#{options} #{$libs} #{$LIBS}")
  end

  def link_command(flags, options = "", folders = $DEFLIBPATH | $LIBPATH)
    parts = { "$(src)" => conftest_source, "$(LIBPATH)" => libpathflag(folders), "$(LDFLAGS)" => "$(LDFLAGS) #{flags}",
              "$(LIBS)" => "#{options} $(LIBS) #{EXPORTS.quote}" }
    expand_command(link_template.gsub(Regexp.union(parts.keys), parts))
  end

  def compiler_command(rest)
    compiler, flags = compiler_and_flags
    expand_command("#{compiler} $(INCFLAGS) $(CPPFLAGS) #{flags} #{rest}")
  end

  def create_tmpsrc(source)
    source = "#{COMMON_HEADERS}\n#{source}"
    source = yield source if block_given?
    File.write(conftest_source, "#{source.chomp}\n")
    source
  end

  def try_do(source, command, werror: false, keep: false, &)
    source = create_tmpsrc(source, &)
    xsystem(command, werror:).tap { log_src(source) }
  ensure
    FileUtils.rm_f([conftest_source, "#{CONFTEST}.o", *(["#{CONFTEST}.i", CONFTEST] unless keep)])
  end

  # Older files pass the keywords in a Hash, here and in what follows.
  def with_werror(options, settings = nil, **keywords)
    keywords = { **settings, **keywords }
    yield keywords[:werror] ? werror_flag(options) : options, keywords
  end

  def werror_flag(options = nil) = [options, CONFIG["WERRORFLAG"]].compact.join(" ")

  def try_compile(source, options = "", settings = nil, **, &)
    with_werror(options, settings, **) { |flags, keywords| try_do(source, cc_command(flags), **keywords, &) }
  end

  def try_link(source, options = "", settings = nil, **, &)
    try_do(source, link_command("", options), **settings, **, &)
  end

  def try_link0(source, options = "", **, &) = (CONFTEST if try_link(source, options, keep: true, **, &))
  def try_cpp(source, options = "", **, &) = try_do(source, cpp_command(CPPOUTFILE, options), **, &)
  alias try_header try_cpp

  def try_run(source, options = "", &)
    try_link0(source, options, &) && xsystem("./#{CONFTEST}")
  ensure
    FileUtils.rm_f(CONFTEST)
  end

  def egrep_cpp(pattern, source, options = "", &)
    try_cpp(source, options, keep: true, &) && File.foreach("#{CONFTEST}.i").any? { it.scrub.match?(pattern) }
  ensure
    FileUtils.rm_f("#{CONFTEST}.i")
  end

  def cpp_include(headers) = Array(headers).map { it.is_a?(String) ? "#include <#{it}>\n" : "#{it.join}\n" }.join

  def macro_defined?(macro, source, options = "", &)
    try_compile("#{source}\n#ifndef #{macro}\n#error\n#endif", options, &)
  end

  def try_static_assert(condition, headers = nil, options = "", &)
    try_compile("#{cpp_include(headers)}/*top*/\nint conftest_const[(#{condition}) ? 1 : -1];", options, &)
  end

  # The value of an integer expression, or nil.
  def try_constant(expression, headers = nil, options = "", &)
    source = <<~C
      #{cpp_include(headers)}/*top*/
      int main(void) {
        return printf((#{expression}) < 0 ? "%lld" : "%llu", (unsigned long long)(#{expression})) < 0;
      }
    C
    Integer(xpopen("./#{CONFTEST}", &:read)) if try_link0(source, options, &)
  ensure
    FileUtils.rm_f(CONFTEST)
  end

  # `function` is a name, a whole call, or nil to try only the libraries. One that no header declares may still exist.
  def try_func(function, libraries, headers = nil, options = "", &)
    options = options.call(libraries) if options.respond_to?(:call)
    uses = if function.to_s.empty? then [["", ""]]
           elsif function.start_with?("&") then [["", "const volatile void *volatile p = #{function}; (void)p;"]]
           elsif function.end_with?(")") then [["", "#{function};"]]
           else [["", "void (*volatile p)(void) = (void (*)(void))#{function}; (void)p;"],
                 ["extern void #{function}();", "#{function}();"]]
           end
    uses.any? do |declaration, use|
      source = "#{cpp_include(headers)}/*top*/\n#{declaration}\n#{program_that(use)}"
      try_link(source, [*options, libraries].join(" "), &)
    end
  end

  def try_var(variable, headers = nil, options = "", &)
    use = "const volatile void *volatile p = &(&#{variable})[0]; (void)p;"
    try_compile("#{cpp_include(headers)}/*top*/\n#{program_that(use)}", options, &)
  end

  def program_that(statements) = <<~C
    int main(int argc, char **argv) {
      if (argc > 1000000) { #{statements} }
      return !argv;
    }
  C

  # The program refers to these functions, so that they must link.
  def MAIN_DOES_NOTHING(*functions) # rubocop:disable Naming/MethodName
    program_that(functions.map { "{ void (*volatile p)(void) = (void (*)(void))#{it}; p(); }" }.join)
  end

  def have_devel? = try_link(MAIN_DOES_NOTHING)
  def have_typeof? = %w[__typeof__ typeof].find { try_compile("int x; #{it}(x) y;") }

  def scalar_type?(type, member = nil, headers = nil, &)
    try_static_assert("sizeof(1 - (*(#{type} *)0)#{".#{member}" if member})", headers, &)
  end

  def scalar_ptr_type?(type, member = nil, headers = nil, &)
    try_static_assert("sizeof(1 - *((*(#{type} *)0)#{".#{member}" if member}))", headers, &)
  end

  # -1 for a signed type, 1 for an unsigned one, and nil for any other.
  def try_signedness(type, member, headers = nil, options = nil)
    raise ArgumentError, "signedness of members is not supported" if member

    try_constant("(#{type})-1 < 0 ? -1 : 1", headers, options.to_s)
  end

  # A name for the type, its member if it has one, and the C that makes the name known.
  def typedef_expr(type, headers)
    name, member = type.split(".", 2)
    ["rbcv_typedef_", member, ["#{cpp_include(headers)}typedef #{name} rbcv_typedef_;"]]
  end

  def try_type(type, headers = nil, options = "", &)
    try_static_assert("sizeof(#{type}) >= 0", headers, options, &) && define_found("TYPE_#{type}")
  end

  def try_const(constant, headers = nil, options = "", &)
    name, type = *constant
    source = "#{cpp_include(headers)}/*top*/\n#{type || "int"} conftestval = #{"(int)" unless type}#{name};"
    try_compile(source, options, &) && define_found("CONST_#{name}")
  end

  def try_cppflags(flags, werror: true, **) = try_cpp(MAIN_DOES_NOTHING, flags, werror:, **)
  def try_cflags(flags, werror: true, **) = try_compile(MAIN_DOES_NOTHING, flags, werror:, **)
  def try_ldflags(flags, werror: false, **) = try_link(MAIN_DOES_NOTHING, flags, werror:, **)

  # Each of these keeps the flags only if the block gives a true value.
  def with_cppflags(flags, &) = with_flags($CPPFLAGS, flags, ->(value) { $CPPFLAGS = value }, &)
  def with_cflags(flags, &) = with_flags($CFLAGS, flags, ->(value) { $CFLAGS = value }, &)
  def with_ldflags(flags, &) = with_flags($LDFLAGS, flags, ->(value) { $LDFLAGS = value }, &)

  def with_flags(earlier, flags, assign)
    assign.call(flags.dup)
    result = yield
  ensure
    assign.call(earlier) unless result
  end

  def append_cppflags(flags, **) = each_accepted(flags, "CPPFLAGS") { $CPPFLAGS += " #{it}" if try_cppflags(it, **) }
  def append_cflags(flags, **) = each_accepted(flags, "CFLAGS") { $CFLAGS += " #{it}" if try_cflags(it, **) }
  def append_ldflags(flags, **) = each_accepted(flags, "LDFLAGS") { $LDFLAGS += " #{it}" if try_ldflags(it, **) }

  def each_accepted(flags, kind)
    Array(flags).each { |flag| checking_for("whether #{flag} is accepted as #{kind}") { yield flag } }
  end
end
