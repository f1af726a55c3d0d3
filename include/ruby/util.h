/* Helpers for C strings and sorting. */
#pragma once
#define RUBY_UTIL_H 1

#include "ruby/defines.h"

SHINKU_API_BEGIN

char* ruby_strdup(const char* text);
char* ruby_getcwd(void);
void ruby_setenv(const char* name, const char* value);
void ruby_unsetenv(const char* name);
double ruby_strtod(const char* text, char** end);
unsigned long ruby_scan_digits(const char* text, ssize_t length, int base, size_t* count, int* overflowed);
unsigned long ruby_scan_hex(const char* text, size_t length, size_t* count);
unsigned long ruby_scan_oct(const char* text, size_t length, size_t* count);
extern const char ruby_hexdigits[];
extern const signed char ruby_digit36_to_number_table[];

#define ruby_qsort qsort_r
#define scan_hex(text, length, count) ((int)ruby_scan_hex(text, length, count))
#define scan_oct(text, length, count) ((int)ruby_scan_oct(text, length, count))
#ifndef SHINKU_IMPLEMENTS_API
#undef strdup
#define strdup(text) ruby_strdup(text)
#undef strtod
#define strtod(text, end) ruby_strtod(text, end)
#endif
void ruby_each_words(const char* text, void (*visit)(const char* word, int length, void* data), void* data);

SHINKU_API_END
