// What must be known about a function before its code is made: its variables, where they live, and its flags.
#pragma once

#include <deque>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/compile.h"
#include "compiler/tree.h"

namespace shinku::compiler {

struct Local {
  std::string_view name;
  uint32_t index = 0;  // An Env slot or a register.
  bool in_env = false;
  bool assigned = false;
  bool captured = false;  // A block names it.
  // A block parameter that is never stored: each use loads the block again.
  bool lazy_block = false;
};

struct Keyword {
  std::string_view name;
  bool required;
};

struct Scope {
  FunctionKind kind;
  Scope* parent = nullptr;        // Whose variables it sees.
  bool shares_variables = false;  // The body of `for` or END, which Prism does not count as a scope.
  bool is_lambda = false;         // Written with an arrow.
  bool is_compiled = false;       // It encloses an eval.
  bool breaks = false;            // It may run break_block.
  bool returns = false;           // The body of `class << object` with a `return` for the method around it.
  uint16_t flags = 0;             // Of FunctionImage.
  ParametersImage parameters{};   // Without its slices.
  std::vector<Keyword> keywords;
  std::vector<std::string_view> parameter_names;  // Empty for one that has none.
  // The parameters come first, in the order of their registers, and then the block's.
  std::vector<Local> locals;
  std::vector<std::string_view> assigned_ivars;
  uint32_t local_register_count = 0;
  uint32_t env_slot_count = 0;
  uint32_t function_index = no_index;

  [[nodiscard]] bool has(uint16_t flag) const { return (flags & flag) != 0; }
  [[nodiscard]] uint32_t parameter_registers() const { return parameters.registers() + keywords.size(); }
  Local* block_parameter() {
    return parameters.has(ParametersImage::has_block) ? &locals[parameter_registers()] : nullptr;
  }
  Local* find(std::string_view name);
  void add(std::string_view name);

  // The scope that declares a variable of this depth, as Prism counts it.
  Scope* at_depth(uint32_t depth);
  // The innermost one that has this variable, or null.
  Scope* declaring(std::string_view name);
  // The innermost one that is not a block.
  Scope* home();
  Scope* outermost();

 private:
  std::unordered_map<std::string_view, uint32_t> positions_;  // Only once there are many locals.
};

// Hidden locals.
constexpr std::string_view it_name = "%it";
constexpr std::string_view rest_name = "*";
constexpr std::string_view keyword_rest_name = "**";
constexpr std::string_view block_name = "&";

class Scopes {
 public:
  Scopes(const Source& source, const CompileOptions& options, Node program);

  // By the node that opens it.
  Scope& of(Node node) { return *by_node_.at(node.get()); }
  // Whether `redo` or `retry` goes back to the start of this loop, block or rescued body.
  [[nodiscard]] bool is_restarted(Node node) const { return restarted_.contains(node.get()); }
  // The hidden local of the home scope that holds its state.
  [[nodiscard]] std::string_view flip_flop_name(Node node) const { return flip_flops_.at(node.get()); }
  [[nodiscard]] bool is_too_deep() const { return too_deep_; }

 private:
  friend class Analyzer;

  std::deque<Scope> scopes_;
  std::deque<std::string> hidden_names_;
  std::unordered_map<const pm_node_t*, Scope*> by_node_;
  std::unordered_set<const pm_node_t*> restarted_;
  std::unordered_map<const pm_node_t*, std::string_view> flip_flops_;
  bool too_deep_ = false;
};

inline bool is_out_of_stack(const CompileOptions& options) {
  return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < options.stack_limit;
}

// The parameter list of a block or lambda, if it has a written one.
const pm_parameters_node_t* written_parameters(Node parameters);

}  // namespace shinku::compiler
