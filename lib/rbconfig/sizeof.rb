# frozen_string_literal: true

require "rbconfig"

# The sizes and ranges of C's types.
module RbConfig
  directives = {
    "char" => "c", "short" => "s!", "int" => "i!", "long" => "l!", "long long" => "q!", "float" => "f", "double" => "d",
    "void*" => "J", "size_t" => "J", "ssize_t" => "j", "ptrdiff_t" => "j", "intptr_t" => "j", "uintptr_t" => "J",
    "time_t" => "l!", "clock_t" => "l!", "off_t" => "q", "dev_t" => "Q", "rlim_t" => "Q", "intmax_t" => "q",
    "int8_t" => "c", "int16_t" => "s", "int32_t" => "l", "int64_t" => "q",
    "uint8_t" => "C", "uint16_t" => "S", "uint32_t" => "L", "uint64_t" => "Q"
  }
  SIZEOF = directives.transform_values { |directive| [0].pack(directive).bytesize }.freeze

  types = {
    "CHAR" => "char", "SHRT" => "short", "INT" => "int", "LONG" => "long", "LLONG" => "long long",
    "INT8" => "int8_t", "INT16" => "int16_t", "INT32" => "int32_t", "INT64" => "int64_t", "INTMAX" => "intmax_t",
    "INTPTR" => "intptr_t"
  }
  limits = types.flat_map do |name, type|
    half = 2**((SIZEOF[type] * 8) - 1)
    [["#{name}_MIN", -half], ["#{name}_MAX", half - 1], ["U#{name}_MAX", (2 * half) - 1]]
  end.to_h
  LIMITS = limits.merge(
    "FIXNUM_MIN" => limits["LONG_MIN"] / 2, "FIXNUM_MAX" => limits["LONG_MAX"] / 2,
    "SCHAR_MIN" => limits["INT8_MIN"], "SCHAR_MAX" => limits["INT8_MAX"],
    "SIZE_MAX" => limits["UINTPTR_MAX"], "SSIZE_MAX" => limits["INTPTR_MAX"],
    "PTRDIFF_MIN" => limits["INTPTR_MIN"], "PTRDIFF_MAX" => limits["INTPTR_MAX"]
  ).freeze
end
