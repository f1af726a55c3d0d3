// The sizes and ranges of C's types.
#include <cfloat>
#include <climits>
#include <csignal>
#include <cwctype>

#include "loader/extension.h"
#include "runtime/calls/builtin.h"
#include "runtime/modules/variables.h"
#include "runtime/values/hash.h"
#include "runtime/values/integer.h"
#include "runtime/values/string.h"

namespace shinku {

template <class Number>
struct Named {
  const char* name;
  Number number;
};

// As extensions have it. Shinku's own is signed everywhere.
#if defined(__aarch64__)
constexpr bool has_signed_char = false;
#else
constexpr bool has_signed_char = true;
#endif

#define SIZE(type) \
  { #type, sizeof(type) }
#define LIMIT(name) \
  { #name, name }
// clang-format off
static constexpr Named<__int128> sizes[] = {
    SIZE(int), SIZE(short), SIZE(long), SIZE(long long), SIZE(__int128), SIZE(off_t), SIZE(void*), SIZE(float),
    SIZE(double), SIZE(time_t), SIZE(clock_t), SIZE(size_t), SIZE(ptrdiff_t), SIZE(dev_t), SIZE(int8_t), SIZE(uint8_t),
    SIZE(int16_t), SIZE(uint16_t), SIZE(int32_t), SIZE(uint32_t), SIZE(int64_t), SIZE(uint64_t),
    {"int128_t", sizeof(__int128)}, {"uint128_t", sizeof(unsigned __int128)}, SIZE(intptr_t), SIZE(uintptr_t),
    SIZE(ssize_t), SIZE(int_least8_t), SIZE(int_least16_t), SIZE(int_least32_t), SIZE(int_least64_t), SIZE(int_fast8_t),
    SIZE(int_fast16_t), SIZE(int_fast32_t), SIZE(int_fast64_t), SIZE(intmax_t), SIZE(sig_atomic_t), SIZE(wchar_t),
    SIZE(wint_t), SIZE(wctrans_t), SIZE(wctype_t), {"_Bool", sizeof(bool)}, SIZE(long double), SIZE(float _Complex),
    SIZE(double _Complex), SIZE(long double _Complex),};
static constexpr Named<__int128> integer_limits[] = {
    {"FIXNUM_MAX", LONG_MAX >> 1}, {"FIXNUM_MIN", LONG_MIN >> 1}, {"FLT_ROUNDS", 1},
    {"CHAR_MAX", has_signed_char ? SCHAR_MAX : UCHAR_MAX}, {"CHAR_MIN", has_signed_char ? SCHAR_MIN : 0},
    LIMIT(SCHAR_MAX), LIMIT(SCHAR_MIN), LIMIT(UCHAR_MAX), LIMIT(WCHAR_MAX), LIMIT(WCHAR_MIN), LIMIT(SHRT_MAX),
    LIMIT(SHRT_MIN), LIMIT(USHRT_MAX), LIMIT(INT_MAX), LIMIT(INT_MIN), LIMIT(UINT_MAX), LIMIT(LONG_MAX),
    LIMIT(LONG_MIN), LIMIT(ULONG_MAX), LIMIT(LLONG_MAX), LIMIT(LLONG_MIN), LIMIT(ULLONG_MAX), LIMIT(INT8_MAX),
    LIMIT(INT8_MIN), LIMIT(UINT8_MAX), LIMIT(INT_LEAST8_MAX), LIMIT(INT_LEAST8_MIN), LIMIT(UINT_LEAST8_MAX),
    LIMIT(INT_FAST8_MAX), LIMIT(INT_FAST8_MIN), LIMIT(UINT_FAST8_MAX), LIMIT(INT16_MAX), LIMIT(INT16_MIN),
    LIMIT(UINT16_MAX), LIMIT(INT_LEAST16_MAX), LIMIT(INT_LEAST16_MIN), LIMIT(UINT_LEAST16_MAX), LIMIT(INT_FAST16_MAX),
    LIMIT(INT_FAST16_MIN), LIMIT(UINT_FAST16_MAX), LIMIT(INT32_MAX), LIMIT(INT32_MIN), LIMIT(UINT32_MAX),
    LIMIT(INT_LEAST32_MAX), LIMIT(INT_LEAST32_MIN), LIMIT(UINT_LEAST32_MAX), LIMIT(INT_FAST32_MAX),
    LIMIT(INT_FAST32_MIN), LIMIT(UINT_FAST32_MAX), LIMIT(INT64_MAX), LIMIT(INT64_MIN), LIMIT(UINT64_MAX),
    LIMIT(INT_LEAST64_MAX), LIMIT(INT_LEAST64_MIN), LIMIT(UINT_LEAST64_MAX), LIMIT(INT_FAST64_MAX),
    LIMIT(INT_FAST64_MIN), LIMIT(UINT_FAST64_MAX), LIMIT(INTMAX_MAX), LIMIT(INTMAX_MIN), LIMIT(UINTMAX_MAX),
    LIMIT(INTPTR_MAX), LIMIT(INTPTR_MIN), LIMIT(UINTPTR_MAX), LIMIT(SIZE_MAX), LIMIT(PTRDIFF_MAX), LIMIT(PTRDIFF_MIN),
    LIMIT(FLT_RADIX), LIMIT(FLT_EVAL_METHOD), LIMIT(FLT_MANT_DIG), LIMIT(DBL_MANT_DIG), LIMIT(LDBL_MANT_DIG),
    LIMIT(FLT_DIG), LIMIT(DBL_DIG), LIMIT(LDBL_DIG), LIMIT(FLT_MIN_EXP), LIMIT(DBL_MIN_EXP), LIMIT(LDBL_MIN_EXP),
    LIMIT(FLT_MIN_10_EXP), LIMIT(DBL_MIN_10_EXP), LIMIT(LDBL_MIN_10_EXP), LIMIT(FLT_MAX_EXP), LIMIT(DBL_MAX_EXP),
    LIMIT(LDBL_MAX_EXP), LIMIT(FLT_MAX_10_EXP), LIMIT(DBL_MAX_10_EXP), LIMIT(LDBL_MAX_10_EXP), LIMIT(FLT_DECIMAL_DIG),
    LIMIT(DBL_DECIMAL_DIG), LIMIT(LDBL_DECIMAL_DIG), LIMIT(DECIMAL_DIG), LIMIT(FLT_HAS_SUBNORM), LIMIT(DBL_HAS_SUBNORM),
    LIMIT(LDBL_HAS_SUBNORM), LIMIT(SSIZE_MAX),};
static constexpr Named<double> float_limits[] = {
    LIMIT(FLT_MAX), LIMIT(DBL_MAX), LIMIT(FLT_EPSILON), LIMIT(DBL_EPSILON), LIMIT(FLT_MIN), LIMIT(DBL_MIN),
    LIMIT(FLT_TRUE_MIN), LIMIT(DBL_TRUE_MIN),};
// clang-format on

template <class Rows, class Convert>
static Status add_rows(Hash* table, const Rows& rows, Convert convert) {
  for (auto [name, number] : rows) TRY(table->store(new_string(name, EncodingId::us_ascii), convert(number)));
  return success;
}

EXTENSION("rbconfig/sizeof") {
  Module* config = TRY(open_extension_module(classes.object, "RbConfig"));
  Hash* size_table = new_hash(std::size(sizes));
  Hash* limit_table = new_hash(std::size(integer_limits));
  TRY(add_rows(size_table, sizes, new_wide_integer));
  TRY(add_rows(limit_table, integer_limits, new_wide_integer));
  TRY(add_rows(limit_table, float_limits, [](double number) { return new_float(number); }));
  size_table->freeze();
  limit_table->freeze();
  define_constant(config, "SIZEOF", size_table);
  define_constant(config, "LIMITS", limit_table);
  return success;
}

}  // namespace shinku
