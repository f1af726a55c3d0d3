// The targets of assignments. A target first becomes a Place, which can then be read and written.
#pragma once

#include "compiler/function/function_builder.h"

namespace shinku::compiler {

// Something that can be assigned, with its receiver and arguments already evaluated.
struct Place {
  enum Kind : uint8_t { nothing, local, ivar, global, class_variable, constant, scoped_constant, call, multiple };
  Kind kind = nothing;
  Node node = nullptr;
  Variable variable = {};
  std::string_view name = {};  // For a call, that of the writer.
  std::string_view reader = {};
  Reg receiver = 0;
  uint16_t flags = 0;  // CallFlags.
  bool is_safe_navigation = false;
  std::vector<Reg> arguments = {};  // With the splat flag, one Array.
  std::vector<Place> parts = {};
  int32_t rest_index = -1;
};

// Evaluates what the target needs, into registers that nothing in `whole` assigns.
Place prepare_place(FunctionBuilder& out, Node node, Node whole);
void load_place(FunctionBuilder& out, const Place& place, Reg to);
void store_place(FunctionBuilder& out, const Place& place, Reg from);
std::optional<Reg> register_of_place(const Place& place);

}  // namespace shinku::compiler
