// The tables that script/generate/unicode_tables.rb writes. They hold indexes, not pointers, so loading relocates none.
#pragma once

#include "text/unicode.h"

namespace shinku::unicode::tables {

struct Slice {
  uint32_t start;
  uint32_t count;
};

struct Property {
  Slice name;  // Lower case, without separators.
  Slice intervals;
};

// Grapheme_Cluster_Break, and the further classes that the rules of UAX #29 name.
enum class GraphemeClass : uint8_t {
  other,
  cr,
  lf,
  control,
  extend,
  zwj,
  regional_indicator,
  prepend,
  spacing_mark,
  l,
  v,
  t,
  lv,
  lvt,
  pictographic,
  consonant,
  linker,
  conjunct_extend,
};

struct GraphemeInterval {
  uint32_t first;
  uint32_t last;
  GraphemeClass kind;
};

// Of a character that decomposes or combines.
struct Decomposition {
  uint32_t code;
  uint16_t start;  // Into `decomposed_codes`. The parts may decompose further.
  uint8_t count;
  uint8_t combining_class;
  bool is_compatibility;
};

struct Composition {
  uint32_t first;
  uint32_t second;
  uint32_t composed;
};

// Ruby's own idea of the bytes from 0x80 in an encoding, with a bit for each CharType.
struct CodePageTypes {
  EncodingId id;
  uint16_t types[0x80];
};

extern const char version[];
extern const char property_names[];
extern const CodeInterval intervals[];
extern const Property properties[];  // Sorted by name.
extern const size_t property_count;
extern const Slice char_types[];  // By CharType, into `intervals`.
extern const CodePageTypes code_page_types[];
extern const size_t code_page_count;
extern const CaseEntry case_entries[];
extern const Slice cases[];  // By Case, into `case_entries`.
extern const GraphemeInterval grapheme_intervals[];
extern const size_t grapheme_interval_count;
extern const uint32_t decomposed_codes[];
extern const Decomposition decompositions[];  // Ascending.
extern const size_t decomposition_count;
extern const Composition compositions[];  // Ascending.
extern const size_t composition_count;

}  // namespace shinku::unicode::tables
