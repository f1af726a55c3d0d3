// The mappings that script/generate/conversion_tables.rb writes. They hold indexes, not pointers, so loading relocates
// none, and no page of them is read until a conversion needs it.
#pragma once

#include "text/conversion/step.h"

namespace shinku::conversion {

// A tree with a level for each byte of a character. tables.cpp describes the nodes.
struct Table {
  uint32_t first_word;
  uint32_t first_byte;
  uint32_t root;
  bool keeps_ascii;
};

struct Mapping {
  EncodingId source;
  EncodingId destination;
  char source_name[27];
  char destination_name[27];
  Table table;
};

extern const uint32_t table_words[];
extern const uint8_t table_bytes[];
extern const Mapping mappings[];
extern const size_t mapping_count;
// From a character and a combining mark to what they are in one, for UTF8-MAC.
extern const Table mac_compositions;

Reading look_up(const Table&, Bytes, Output&);
std::unique_ptr<Step> open_mapping(const Mapping&);
// Null if no single table does that.
const Mapping* find_mapping(EncodingId source, EncodingId destination);

}  // namespace shinku::conversion
