// Collects the tables of a unit and lays them out as an image.
#pragma once

#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "bytecode/image.h"

namespace shinku {

struct LiteralDraft {
  LiteralKind kind;
  uint64_t bits = 0;
  std::string bytes = {};
  std::vector<uint32_t> elements = {};
  EncodingId encoding = EncodingId::binary;
  uint8_t flags = 0;
};

struct FunctionDraft {
  FunctionImage image{};  // All but its slices, which the writer fills from the vectors.
  std::vector<Code> code;
  std::vector<KeywordImage> keywords;
  std::vector<uint32_t> parameter_names;
  std::vector<LocalImage> locals;
  std::vector<HandlerImage> handlers;
  std::vector<LineImage> lines;
  std::vector<uint32_t> assigned_ivars;
};

class UnitWriter {
 public:
  // Equal names share an index, and so do equal literals.
  uint32_t add_name(std::string_view text, EncodingId encoding);
  uint32_t add_literal(LiteralDraft literal);
  uint32_t add_function();
  // The reference stays valid as functions are added.
  FunctionDraft& function(uint32_t index) { return functions_[index]; }

  [[nodiscard]] std::vector<uint8_t> write(std::string_view path) const;

 private:
  [[nodiscard]] uint64_t digest(std::string_view path) const;

  std::vector<std::pair<std::string, EncodingId>> names_;
  std::vector<LiteralDraft> literals_;
  std::deque<FunctionDraft> functions_;
  std::unordered_map<std::string, uint32_t> name_indexes_;
  std::unordered_map<std::string, uint32_t> literal_indexes_;
};

}  // namespace shinku
