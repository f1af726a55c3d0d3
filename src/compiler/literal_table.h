// Adds names and literals to a unit's image. The methods return their index there.
#pragma once

#include <optional>
#include <unordered_set>

#include "bytecode/writer.h"
#include "compiler/tree.h"

namespace shinku::compiler {

struct Compilation;

class LiteralTable {
 public:
  explicit LiteralTable(Compilation& unit) : unit_(unit) {}

  uint32_t name(std::string_view text);
  // The index of the one frozen object that the node always evaluates to, if there is one.
  std::optional<uint32_t> of(Node node);
  uint32_t immediate(int64_t bits);
  uint32_t string(std::string_view bytes, EncodingId encoding, uint8_t flags = 0);
  uint32_t string(Node node, uint8_t flags = 0);
  uint32_t symbol(std::string_view text);
  uint32_t array(std::vector<uint32_t> elements);
  uint32_t regexp(Node node, const pm_string_t& source);

  // Reports each node's mistakes only once, although an ensure clause is compiled several times.
  void check_regexp(Node node, const LiteralDraft& literal, bool is_part = false);
  // For strings, symbols and commands, whose flags agree.
  EncodingId encoding_of(Node string);

 private:
  uint32_t integer(const pm_integer_t& integer);

  Compilation& unit_;
  std::unordered_set<const pm_node_t*> checked_regexps_;
};

// The values that fit in an instruction, and so need no literal.
std::optional<int32_t> immediate_of(Node node);
std::optional<int32_t> small_integer_of(Node node);

uint8_t regexp_options(Node node);
EncodingId regexp_encoding(Node node, EncodingId source_encoding);

}  // namespace shinku::compiler
