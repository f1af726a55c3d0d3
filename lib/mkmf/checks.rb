# frozen_string_literal: true

# The checks that an extconf.rb makes. Each prints its answer, and the have_ ones define a HAVE_ macro on success.
module MakeMakefile
  def define_found(name)
    $defs << "-DHAVE_#{name.tr_cpp}"
    true
  end

  def have_macro(macro, headers = nil, options = "", &)
    checking_for(checking_message(macro, headers, options)) { macro_defined?(macro, cpp_include(headers), options, &) }
  end

  def have_header(header, earlier = nil, options = "", &)
    dir_config(header[%r{\A[^/.]+}] || header)
    checking_for(header) { try_header(cpp_include(earlier) + cpp_include(header), options, &) && define_found(header) }
  end

  def find_header(header, *folders)
    checking_for(checking_message(header, folders)) do
      next true if try_header(cpp_include(header))

      flag = folders.map { "-I#{it}".quote }.find { try_header(cpp_include(header), it) }
      $INCFLAGS += " #{flag}" if flag
      !flag.nil?
    end
  end

  def have_library(library, function = nil, headers = nil, options = "", &)
    dir_config(library)
    library = with_config("#{library}lib", library)
    checking_for(checking_message([function&.funcall_style, LIBARG % library].compact.join(" in "), nil, options)) do
      libraries = append_library($libs, library)
      try_func(function, libraries, headers, options, &).tap { $libs = libraries if it }
    end
  end

  def find_library(library, function, *folders, &)
    earlier = $LIBPATH
    [nil, *folders.flat_map { it.split(":") }].any? do |folder|
      $LIBPATH = [*folder] | earlier
      have_library(library, function, &).tap { $LIBPATH = earlier unless it }
    end
  end

  def have_framework(name) = checking_for(Array(name).first) { false }

  def have_func(function, headers = nil, options = "", &)
    checking_for(checking_message(function.funcall_style, headers, options)) do
      # The libraries come twice then, which lets static ones refer to each other.
      try_func(function, $libs, headers, options, &) && define_found(function.sans_arguments)
    end
  end

  def have_var(variable, headers = nil, options = "", &)
    checking_for(checking_message(variable, headers, options)) do
      try_var(variable, headers, options, &) && define_found(variable)
    end
  end

  def have_struct_member(type, member, headers = nil, options = "", &)
    checking_for(checking_message("#{type}.#{member}", headers)) do
      try_static_assert("sizeof(&((#{type} *)0)->#{member})", headers, options, &) &&
        define_found("#{type.tr_cpp}_#{member}") && define_found("ST_#{member}")
    end
  end

  def have_type(type, headers = nil, options = "", &)
    checking_for(checking_message(type, headers, options)) { try_type(type, headers, options, &) }
  end

  # The first of the headers that defines it.
  def find_type(type, options, *headers, &)
    checking_for(checking_message(type, nil, options)) { headers.find { try_type(type, it, options.to_s, &) } }
  end

  def have_const(constant, headers = nil, options = "", &)
    checking_for(checking_message([*constant].compact.join(" "), headers, options)) do
      try_const(constant, headers, options, &)
    end
  end

  def check_sizeof(type, headers = nil, options = "", &)
    name, member = type.split(".", 2)
    checking_for(checking_message("size of #{type}", headers), "%p") do
      size = try_constant(member ? "sizeof(((#{name} *)0)->#{member})" : "sizeof(#{name})", headers, options, &)
      $defs << "-DSIZEOF_#{type.tr_cpp}=#{size}" if size
      size
    end
  end

  # -1 for a signed type, and 1 for an unsigned one.
  def check_signedness(type, headers = nil, options = nil)
    checking_for(checking_message("signedness of #{type}", headers), "%p") do
      sign = try_signedness(type, nil, headers, options)
      $defs << format("-DSIGNEDNESS_OF_%<name>s=%<sign>+d", name: type.tr_cpp, sign:) if sign
      sign
    end
  end

  # The standard type that it or its member is, or else "scalar", or nil.
  def what_type?(type, member = nil, headers = nil, &)
    checking_for(checking_message([type, member].compact.join("."), headers), "%p") do
      value = "(*(#{type} *)0)#{".#{member}" if member}"
      integers = ["char", *UNIVERSAL_INTS].flat_map { [it, "unsigned #{it}"] }
      standard = [*integers, "float", "double", "long double"].flat_map { [it, "#{it} *"] }.find do |candidate|
        try_static_assert("__builtin_types_compatible_p(__typeof__(#{value}), #{candidate})", headers, &)
      end
      standard || ("scalar" if scalar_type?(type, member, headers, &))
    end
  end

  # The standard integer type that this one is, with macros that convert it.
  def convertible_int(type, headers = nil, options = nil, &)
    checking_for(checking_message("convertible type of #{type}", headers), "%p") do
      standard = UNIVERSAL_INTS.flat_map { [it, "unsigned #{it}"] }.find do |candidate|
        try_static_assert("__builtin_types_compatible_p(#{type}, #{candidate})", headers, options.to_s, &)
      end
      next unless standard

      short = standard.sub("unsigned ", "U").sub("long long", "LL").upcase
      name = type.sub(/_t\z/, "t").tr_cpp
      $defs.push("-DSIZEOF_#{type.tr_cpp}=SIZEOF_#{standard.delete_prefix("unsigned ").tr_cpp}",
                 "-DTYPEOF_#{type.tr_cpp}=#{standard.quote}",
                 "-D#{name}2NUM=#{short}2NUM", "-DNUM2#{name}=NUM2#{short}")
      standard
    end
  end
end
