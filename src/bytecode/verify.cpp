// The verifier: operands in range, each cache used once, and control flow that is made of nested loops.
#include "bytecode/verify.h"

#include <vector>

#include "bytecode/instructions.h"

namespace shinku {
namespace {

class Verifier {
 public:
  Verifier(const UnitImage& unit, const FunctionImage& function)
      : unit_(unit),
        function_(function),
        starts_(function.code.size()),
        used_sites_(function.site_word_count),
        used_profiles_(function.profile_count) {}

  std::optional<std::string> run() {
    find_instructions();
    for (pc_ = 0; !fault_ && pc_ < function_.code.size(); pc_ += info_at(here()).length) check_instruction();
    if (!fault_) check_tables();
    if (!fault_) check_loops();
    return fault_;
  }

 private:
  struct Edge {
    uint32_t from;
    uint32_t to;
  };

  [[nodiscard]] const Code* here() const { return function_.code.begin() + pc_; }
  [[nodiscard]] bool starts_instruction(int64_t pc) const { return pc >= 0 && pc < std::ssize(starts_) && starts_[pc]; }

  void require(bool condition, const char* fault) {
    if (!condition && !fault_) fault_ = "pc " + std::to_string(pc_) + ": " + fault;
  }

  void find_instructions() {
    Flow last_flow = Flow::next;
    for (pc_ = 0; pc_ < function_.code.size(); pc_ += info_at(here()).length) {
      require(*here() < opcode_count, "unknown opcode");
      if (fault_) return;
      starts_[pc_] = true;
      last_flow = info_at(here()).flow;
    }
    require(pc_ == function_.code.size(), "truncated instruction");
    require(last_flow == Flow::stop || last_flow == Flow::jump, "control runs off the end");
  }

  void check_instruction() {
    for_each_operand(here(), [this](auto operand) { check(operand); });
    if (opcode_at(here()) == Opcode::switch_literal) check_switch();
    if (opcode_at(here()) == Opcode::call_general && find_operand<CallFlags>(here())->has(CallFlags::keyword_names)) {
      Arguments arguments = *find_operand<Arguments>(here());
      check_registers(arguments.first, arguments.count + 1);
    }
  }

  void check_switch() {
    uint32_t pc = pc_ + info_at(here()).length;
    for (int32_t left = find_operand<Imm>(here())->value; left >= 0 && !fault_; left--) {
      require(starts_instruction(pc) && opcode_at(&function_.code[pc]) == Opcode::case_target, "short switch table");
      pc += info_of(Opcode::case_target).length;
    }
  }

  void check_registers(uint32_t first, uint32_t count) {
    require(first + count <= function_.register_count, "register out of range");
  }

  void claim(std::vector<bool>& used, size_t first, size_t count) {
    require(first + count <= used.size(), "site or profile out of range");
    for (size_t index = first; !fault_ && index < first + count; index++) {
      require(!used[index], "site or profile used twice");
      used[index] = true;
    }
  }

  void check(Src source) { check_registers(source.index, 1); }
  void check(Dst destination) { check(DstWindow{destination.index, 1}); }
  void check(Window window) { check_registers(window.first, window.count); }
  void check(DstWindow window) {
    require(window.first != 0, "writes self");
    check_registers(window.first, window.count);
  }
  void check(Arguments arguments) {
    require(arguments.first > function_.local_count, "arguments overlap the locals");
    check_registers(arguments.first, arguments.count);
  }
  void check(BlockStorage storage) { check_registers(storage.index, block_storage_registers); }
  void check(Small) {}
  void check(Imm) {}
  void check(CallFlags flags) {
    require(!flags.has(CallFlags::keyword_names) || !flags.has(CallFlags::splat | CallFlags::keyword_hash),
            "conflicting call flags");
  }
  void check(Target target) {
    require(starts_instruction(int64_t{pc_} + target.offset), "target is not an instruction");
    bool is_loop = opcode_at(here()) == Opcode::loop;
    require(is_loop == (target.offset <= 0), "only loop goes backwards");
    (is_loop ? back_edges_ : forward_edges_).push_back({pc_, pc_ + target.offset});
  }
  void check(Name name) { require(name.index < unit_.names.size(), "name out of range"); }
  void check(LiteralIndex literal) {
    bool is_unread =
        opcode_at(here()) == Opcode::call_general && !find_operand<CallFlags>(here())->has(CallFlags::keyword_names);
    require(is_unread || literal.index < unit_.literals.size(), "literal out of range");
  }
  void check(Child child) { require(child.index < unit_.functions.size(), "function out of range"); }
  void check(Profile profile) { claim(used_profiles_, profile.index, 1); }
  template <OperandKind Kind>
  void check(TableIndex<Kind> site) {
    bool is_taken = site.index < used_sites_.size() && used_sites_[site.index];
    if (opcode_at(here()) == Opcode::store_once) return require(is_taken, "store_once without load_once");
    if (opcode_at(here()) != Opcode::load_once || !is_taken) claim(used_sites_, site.index, site_words(Kind));
  }

  void check_tables() {
    require(function_.parameters.registers() < function_.local_count, "parameters beyond the locals");
    require(function_.local_count <= function_.register_count, "locals beyond the registers");
    for (const HandlerImage& handler : function_.handlers) {
      pc_ = handler.start;
      require(starts_instruction(handler.start) && handler.start < handler.end, "bad handler range");
      bool has_target = handler.kind != HandlerKind::restore_error;
      check_registers(handler.register_index, has_target ? 2 : 1);
      if (!has_target) continue;
      require(starts_instruction(handler.target) && handler.target >= handler.end, "bad handler target");
      forward_edges_.push_back({handler.start, handler.target});
    }
    int64_t previous = -1;
    for (const LineImage& line : function_.lines) {
      pc_ = line.pc;
      require(starts_instruction(line.pc) && line.pc > previous, "bad line entry");
      previous = line.pc;
    }
  }

  // Back edges come in the order of their ends, so an inner loop precedes the loops around it.
  void check_loops() {
    std::vector<int64_t> innermost_header(function_.code.size(), -1);
    for (const Edge& loop : back_edges_) {
      pc_ = loop.from;
      require(innermost_header[loop.to] < 0, "loops overlap or share a header");
      for (uint32_t pc = loop.to; pc <= loop.from; pc++) {
        if (innermost_header[pc] < 0) innermost_header[pc] = loop.to;
      }
    }
    for (const Edge& edge : forward_edges_) {
      pc_ = edge.from;
      int64_t header = innermost_header[edge.to];
      require(header == edge.to || header <= edge.from, "jumps into a loop");
    }
  }

  const UnitImage& unit_;
  const FunctionImage& function_;
  uint32_t pc_ = 0;
  std::vector<bool> starts_;
  std::vector<bool> used_sites_;
  std::vector<bool> used_profiles_;
  std::vector<Edge> forward_edges_;
  std::vector<Edge> back_edges_;
  std::optional<std::string> fault_;
};

}  // namespace

std::optional<std::string> verify(const UnitImage& unit) {
  if (unit.magic != UnitImage::expected_magic || unit.functions.size() == 0) return "not an image";
  for (const FunctionImage& function : unit.functions) {
    if (auto fault = Verifier(unit, function).run()) {
      return "function " + std::to_string(&function - unit.functions.begin()) + " at line " +
             std::to_string(function.start.line) + ", " + *fault;
    }
  }
  return std::nullopt;
}

}  // namespace shinku
