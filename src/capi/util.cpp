// Helpers for C strings.
#include <clocale>

#include "capi/api.h"
#include "ruby/util.h"

const char ruby_hexdigits[] = "0123456789abcdef0123456789ABCDEF";

static constexpr int8_t digit_value(int character) {
  int letter = character | 0x20;
  return static_cast<int8_t>(character >= '0' && character <= '9' ? character - '0'
                             : letter >= 'a' && letter <= 'z'     ? letter - 'a' + 10
                                                                  : -1);
}
#define FOUR(at) digit_value(at), digit_value((at) + 1), digit_value((at) + 2), digit_value((at) + 3)
#define SIXTEEN(at) FOUR(at), FOUR((at) + 4), FOUR((at) + 8), FOUR((at) + 12)
#define SIXTY_FOUR(at) SIXTEEN(at), SIXTEEN((at) + 16), SIXTEEN((at) + 32), SIXTEEN((at) + 48)
const signed char ruby_digit36_to_number_table[] = {SIXTY_FOUR(0), SIXTY_FOUR(64), SIXTY_FOUR(128), SIXTY_FOUR(192)};

char* ruby_strdup(const char* text) {
  size_t bytes = strlen(text) + 1;
  return static_cast<char*>(memcpy(ruby_xmalloc(bytes), text, bytes));
}

#ifdef SHINKU_SUPPLIES_STRLCPY
size_t strlcpy(char* target, const char* source, size_t size) {
  if (size > 0) *static_cast<char*>(mempcpy(target, source, strnlen(source, size - 1))) = 0;
  return strlen(source);
}
size_t strlcat(char* target, const char* source, size_t size) {
  size_t used = strnlen(target, size);
  return used + strlcpy(target + used, source, size - used);
}
#endif

unsigned long ruby_strtoul(const char* text, char** end, int base) { return strtoul(text, end, base); }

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
    int digit = digit_value(static_cast<unsigned char>(*text));
    if (digit < 0 || digit >= base) break;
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

// Spaces and commas divide them.
void ruby_each_words(const char* text, void (*visit)(const char*, int, void*), void* data) {
  constexpr char dividers[] = ", \t\n\v\f\r";
  while (*(text += strspn(text, dividers)) != '\0') {
    auto length = static_cast<int>(strcspn(text, dividers));
    visit(std::exchange(text, text + length), length, data);
  }
}
