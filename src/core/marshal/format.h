// Marshal's format: a version, then one object, which starts with its tag.
#pragma once

namespace shinku::marshal {

constexpr int major_version = 4;
constexpr int minor_version = 8;

enum class Tag : char {
  nil = '0',
  true_value = 'T',
  false_value = 'F',
  fixnum = 'i',
  bignum = 'l',
  floating = 'f',
  symbol = ':',
  string = '"',
  regexp = '/',
  array = '[',
  hash = '{',
  hash_with_default = '}',
  structure = 'S',
  object = 'o',
  klass = 'c',
  module = 'm',
  class_or_module = 'M',
  user_bytes = 'u',   // _dump and _load
  user_object = 'U',  // marshal_dump and marshal_load
  user_data = 'd',    // _dump_data and _load_data
  // Each of these is the index of one that came before.
  symbol_link = ';',
  object_link = '@',
  // Each of these is a prefix to an object.
  with_variables = 'I',  // They follow the object. Its encoding counts as one.
  extended = 'e',
  subclass = 'C',
};

}  // namespace shinku::marshal
