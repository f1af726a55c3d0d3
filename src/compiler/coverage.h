// The probes that count lines, branches and calls for Coverage. Each is a call of a primitive, which compiled code
// makes as the interpreter does.
#pragma once

#include <utility>

#include "compiler/scope.h"

namespace shinku::compiler {

class MacroAssembler;

class Coverage {
 public:
  Coverage(const CompileOptions& options, const Source& source) : options_(options), source_(source) {}

  // Numbers the constructs that branch, in the order in which Coverage lists them.
  void rank_branches(Node node);

  // These emit nothing unless the options ask for that kind of count.
  void count_line(MacroAssembler& code, int32_t line);
  void count_branch(MacroAssembler& code, Node construct, std::string_view label, Node branch);
  void count_call(MacroAssembler& code, const Scope& scope);

  // The arm that a constant condition rules out gets no probes.
  void enter_dead_code() { dead_depth_++; }
  void leave_dead_code() { dead_depth_--; }

  std::vector<Probe> take_probes() { return std::move(probes_); }

 private:
  void emit_probe(MacroAssembler& code, const Probe& probe);

  const CompileOptions& options_;
  const Source& source_;
  std::vector<Probe> probes_;
  std::unordered_map<const pm_node_t*, uint32_t> ranks_;
  uint32_t dead_depth_ = 0;
};

}  // namespace shinku::compiler
