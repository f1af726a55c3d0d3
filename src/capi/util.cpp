// Helpers for C strings.
#include "ruby/util.h"

#include <clocale>

extern "C" void* ruby_xmalloc(size_t bytes);

const char ruby_hexdigits[] = "0123456789abcdef0123456789ABCDEF";

char* ruby_strdup(const char* text) {
  size_t bytes = strlen(text) + 1;
  return static_cast<char*>(memcpy(ruby_xmalloc(bytes), text, bytes));
}

// glibc has it only from 2.38.
#if !__GLIBC_PREREQ(2, 38)
extern "C" size_t strlcpy(char* target, const char* source, size_t room) {
  if (room > 0) *static_cast<char*>(mempcpy(target, source, strnlen(source, room - 1))) = 0;
  return strlen(source);
}
#endif

// Unlike C's, it takes no "inf" or "nan", and no locale changes it.
double ruby_strtod(const char* text, char** end) {
  static const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
  char first = text[strspn(text, " \t\n\v\f\r+-")];
  if (first == '.' || (first >= '0' && first <= '9')) return strtod_l(text, end, plain);
  if (end) *end = const_cast<char*>(text);
  return 0;
}

// A negative length is no limit.
unsigned long ruby_scan_digits(const char* text, ssize_t length, int base, size_t* count, int* overflowed) {
  unsigned long number = 0;
  *overflowed = false;
  for (*count = 0; length != 0; ++*count, ++text, length -= length > 0) {
    char character = *text;
    int letter = character | 0x20;
    int digit = character >= '0' && character <= '9' ? character - '0'
                : letter >= 'a' && letter <= 'z'     ? letter - 'a' + 10
                                                     : base;
    if (digit >= base) break;
    *overflowed |= __builtin_mul_overflow(number, base, &number);
    *overflowed |= __builtin_add_overflow(number, digit, &number);
  }
  return number;
}

static unsigned long scan(const char* text, size_t length, int base, size_t* count) {
  int overflowed;
  return ruby_scan_digits(text, static_cast<ssize_t>(length), base, count, &overflowed);
}
unsigned long ruby_scan_hex(const char* text, size_t length, size_t* count) { return scan(text, length, 16, count); }
unsigned long ruby_scan_oct(const char* text, size_t length, size_t* count) { return scan(text, length, 8, count); }
