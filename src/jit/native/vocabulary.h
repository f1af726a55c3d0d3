// What the loaded code spells out. Training holds no other name or number, since any other may be the program's data.
#pragma once

#include <string>
#include <unordered_set>

#include "runtime/calls/function.h"

namespace shinku::jit::native {

class Vocabulary {
 public:
  Vocabulary();

  // An attribute's name also vouches for its variable and its writer.
  [[nodiscard]] bool has_name(Symbol name) const;
  // Whether the code computes every constant of this name from literals alone.
  [[nodiscard]] bool is_literal_constant(Symbol name) const;

 private:
  void add_words(const UnitImage* unit);
  void add_core_names(const Module* module);
  void add_constants(const UnitImage* unit, const FunctionImage& function);
  [[nodiscard]] bool is_literal_constant(std::string_view name) const;

  std::unordered_set<uint64_t> words_;  // These three hold the hashes of names.
  std::unordered_set<uint64_t> literal_constants_;
  std::unordered_set<uint64_t> computed_constants_;
};

}  // namespace shinku::jit::native
