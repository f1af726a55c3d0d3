// One walk through the bytecode gives each register the origin of its value, which tells when two instructions use the
// same variable or receiver. It ignores control flow, so it may be wrong: too many updates cost parallelism, and one
// too few leaves a race no wider than the moment in which an object becomes locked.
#include "runtime/parallel/updates.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "runtime/calls/sites.h"
#include "runtime/modules/call_record.h"
#include "runtime/objects/buffer.h"
#include "runtime/values/hash.h"

namespace shinku {

namespace {

// A plan has a byte for each unit of code: the Intent of the instruction that starts there, and this bit.
constexpr uint8_t inside_bit = 4;
// Bounds the time that a long function takes.
constexpr size_t most_steps_ahead = 1000;

using Origin = uint64_t;
enum class Source : uint8_t { unknown, variable, environment, global, constant, member, contents };

Origin origin_of(Source source, uint64_t detail, Origin base = 0) {
  return hash_combine(hash_combine(base, static_cast<uint64_t>(source)), detail) | 1;
}

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

struct Step {
  const Code* pc;
  enum class Kind : uint8_t { other, read, lookup, store } kind = Kind::other;
  Origin place = 0;   // The variable, or the contents of a collection.
  Origin holder = 0;  // The object that has it.
};

// The name that an instruction has, or the text of its Symbol literal.
std::string_view name_in(const Function* function, const Code* pc) {
  const UnitImage& unit = *function->unit->image;
  if (std::optional<Name> name = find_operand<Name>(pc)) return text_of(unit.names[name->index].text);
  const LiteralImage& literal = unit.literals[find_operand<LiteralIndex>(pc)->index];
  return literal.kind == LiteralKind::symbol ? text_of(unit.names[literal.bits].text) : "";
}

bool runs_ruby(const Code* pc) {
  Opcode opcode = opcode_at(pc);
  return (opcode >= Opcode::call && opcode <= Opcode::yield) || opcode == Opcode::stringify;
}

bool stores_by_index(const FunctionImage& image) {
  for (const Code* pc = image.code.begin(); pc < image.code.end(); pc += info_at(pc).length) {
    if (opcode_at(pc) == Opcode::index_set) return true;
  }
  return false;
}

class Planner {
 public:
  explicit Planner(Function* function) : function_(function), origins_(function->register_count) {
    for (size_t index = 0; index < origins_.size(); index++) origins_[index] = origin_of(Source::unknown, index);
    for (const Code* pc = function->code; pc < function->image->code.end(); pc += info_at(pc).length) {
      steps_.push_back(describe(pc));
      if (steps_.back().kind == Step::Kind::store) stored_holders_.push_back(steps_.back().holder);
    }
    std::ranges::sort(stored_holders_);
  }

  // Empty if there is no update.
  std::vector<uint8_t> run() {
    for (size_t index = 0; index < steps_.size(); index++) {
      const Step& step = steps_[index];
      bool reads = step.kind == Step::Kind::read || step.kind == Step::Kind::lookup;
      if (reads && std::ranges::binary_search(stored_holders_, step.holder)) plan_read(index);
    }
    for (const Code* pc : filling_fetches_) mark(pc, Intent::update_on_miss, pc);
    return std::move(plan_);
  }

 private:
  Step describe(const Code* pc) {
    Step step = describe_access(pc);
    std::optional<Dst> target = find_operand<Dst>(pc);
    if (!target) return step;
    Opcode opcode = opcode_at(pc);
    Origin origin = origin_of(Source::unknown, reinterpret_cast<uintptr_t>(pc));
    if (step.kind == Step::Kind::read || step.kind == Step::Kind::lookup)
      origin = origin_of(Source::unknown, 0, step.place);
    if (opcode == Opcode::move) origin = origins_[find_operand<Src>(pc)->index];
    if (opcode == Opcode::get_constant || opcode == Opcode::get_scoped_constant)
      origin = origin_of(Source::constant, hash_bytes(name_in(function_, pc)));
    if (opcode == Opcode::load_literal) origin = hash_bytes(name_in(function_, pc));
    origins_[target->index] = origin;
    bool is_computed = info_at(pc).op && info_at(pc).op < Operator::index;
    if (is_computed) computed_ = {target->index, latest_read_};
    if (step.kind == Step::Kind::read) latest_read_ = step;
    return step;
  }

  [[nodiscard]] Step variable(const Code* pc, Step::Kind kind, uint64_t name) const {
    return {pc, kind, origin_of(Source::variable, name), origins_[0]};
  }

  static Step contents(const Code* pc, Step::Kind kind, Origin receiver) {
    return {pc, kind, origin_of(Source::contents, 0, receiver), receiver};
  }

  Step describe_access(const Code* pc) {
    using Kind = Step::Kind;
    Opcode opcode = opcode_at(pc);
    bool is_store = opcode == Opcode::set_ivar || opcode == Opcode::set_env || opcode == Opcode::set_global;
    Kind kind = is_store ? Kind::store : Kind::read;
    auto receiver = [&] { return origins_[find_operand<Src>(pc)->index]; };
    switch (opcode) {
      case Opcode::get_ivar:
      case Opcode::set_ivar: return variable(pc, kind, hash_bytes(name_in(function_, pc)));
      case Opcode::get_env:
      case Opcode::set_env: {
        const Code* depth = pc + (is_store ? 1 : OperandList<void(Dst)>::length);
        Origin env = origin_of(Source::environment, depth[0]);
        return {pc, kind, origin_of(Source::environment, depth[1], env), env};
      }
      case Opcode::get_global:
      case Opcode::set_global: {
        Origin global = origin_of(Source::global, hash_bytes(name_in(function_, pc)));
        return {pc, kind, global, global};
      }
      case Opcode::index:
      case Opcode::index_int: return contents(pc, Kind::lookup, receiver());
      case Opcode::index_set:
      case Opcode::shift_left:
      case Opcode::shift_left_int: return contents(pc, Kind::store, receiver());
      case Opcode::call: return describe_call(pc, receiver());
      case Opcode::primitive: return describe_primitive(pc);
      case Opcode::make_block:
        latest_block_ = &function_->unit->image->functions[find_operand<Child>(pc)->index];
        break;
      case Opcode::call_with_block:
        if (name_in(function_, pc) == "fetch" && latest_block_ && stores_by_index(*latest_block_))
          filling_fetches_.push_back(pc);
        break;
      default: break;
    }
    return {pc};
  }

  Step describe_call(const Code* pc, Origin receiver) {
    using Kind = Step::Kind;
    std::string_view name = name_in(function_, pc);
    Arguments arguments = *find_operand<Arguments>(pc);
    if (arguments.count == 1 && is_among(name, {"key?", "has_key?", "include?", "member?"}))
      return contents(pc, Kind::lookup, receiver);
    if (arguments.count == 0 && is_among(name, {"size", "length", "empty?", "first", "last"}))
      return contents(pc, Kind::read, receiver);
    if (is_among(name, {"push", "append", "pop", "shift", "unshift", "store", "add", "delete", "concat", "clear"}))
      return contents(pc, Kind::store, receiver);
    if (arguments.count == 0) return {pc, Kind::read, origin_of(Source::member, hash_bytes(name), receiver), receiver};
    if (arguments.count == 1 && name.ends_with('=') && name.size() > 1 && name[name.size() - 2] != '=') {
      name.remove_suffix(1);
      return {pc, Kind::store, origin_of(Source::member, hash_bytes(name), receiver), receiver};
    }
    // As in `account.set_balance(account.balance + amount)`, where CRuby does not switch on entry.
    bool passes_computed = computed_.first - arguments.first < arguments.count && computed_.first >= arguments.first &&
                           computed_.second.holder == receiver;
    return passes_computed && may_assign(pc) ? Step{pc, Kind::store, computed_.second.place, receiver} : Step{pc};
  }

  bool may_assign(const Code* pc) const {
    const CallRecord* record = cache_at<CallCache>(function_->sites, *find_operand<CallSite>(pc)).latest;
    const Function* callee = record ? record->method->function() : nullptr;
    return !record || (callee && callee->image->assigned_ivars.size() > 0);
  }

  // Each of these has the variable's name for its second argument.
  Step describe_primitive(const Code* pc) const {
    std::string_view name = name_in(function_, pc);
    Arguments arguments = *find_operand<Arguments>(pc);
    if (arguments.count < 2) return {pc};
    Origin variable_name = origins_[arguments.first + 1];
    if (name == "syntax_ivar_defined?") return variable(pc, Step::Kind::read, variable_name);
    Origin place = origin_of(Source::global, variable_name);
    if (name == "syntax_get_class_variable") return {pc, Step::Kind::read, place, place};
    return name == "syntax_set_class_variable" ? Step{pc, Step::Kind::store, place, place} : Step{pc};
  }

  void plan_read(size_t start) {
    const Step& read = steps_[start];
    if (plan_straight_line(start)) return;
    const Code* last_store = last_store_from(read, start + 1);
    if (!last_store) return mark_if_stored_in_loop(start);
    std::optional<size_t> hit = step_after_hit(start);
    bool is_lazy = hit ? !last_store_from(read, *hit) : read.kind == Step::Kind::lookup;
    // A variable that is defined stays so.
    is_lazy |= opcode_at(read.pc) == Opcode::primitive && name_in(function_, read.pc) == "syntax_ivar_defined?";
    mark(read.pc, is_lazy ? Intent::update_on_miss : Intent::update, last_store);
  }

  // CRuby runs such a line in one piece, so a store to any other variable of the same object counts too.
  bool plan_straight_line(size_t start) {
    const Step& read = steps_[start];
    bool is_call = opcode_at(read.pc) == Opcode::call;
    bool has_called = false;
    for (size_t index = start + 1; index < std::min(steps_.size(), start + most_steps_ahead); index++) {
      const Step& step = steps_[index];
      bool is_related = step.place == read.place || (step.holder == read.holder && !has_called && !is_call);
      if (step.kind == Step::Kind::store && is_related) {
        // A method that is called may be anything, and need not write.
        bool is_certain = !has_called && opcode_at(step.pc) != Opcode::call && !is_call;
        mark(read.pc, is_certain ? Intent::write : Intent::update, step.pc);
        return true;
      }
      if (info_at(step.pc).flow != Flow::next) break;
      has_called |= runs_ruby(step.pc);
    }
    return false;
  }

  [[nodiscard]] size_t target_of(size_t index) const {
    const Code* target = steps_[index].pc + find_operand<Target>(steps_[index].pc)->offset;
    return std::ranges::lower_bound(steps_, target, {}, &Step::pc) - steps_.begin();
  }

  // Null if control cannot go forward from there to a store to what was read.
  [[nodiscard]] const Code* last_store_from(const Step& read, size_t start) const {
    const Code* last = nullptr;
    std::vector<bool> is_reached(std::min(steps_.size() - start, most_steps_ahead));
    auto reach = [&](size_t index) {
      if (index - start < is_reached.size()) is_reached[index - start] = true;
    };
    reach(start);
    for (size_t index = start; index - start < is_reached.size(); index++) {
      const Step& step = steps_[index];
      if (!is_reached[index - start]) continue;
      if (step.kind == Step::Kind::store && step.place == read.place) last = step.pc;
      Flow flow = info_at(step.pc).flow;
      if (flow == Flow::branch || flow == Flow::jump) reach(target_of(index));
      bool goes_on = flow == Flow::next || flow == Flow::branch || flow == Flow::switch_table;
      if (goes_on || opcode_at(step.pc) == Opcode::case_target) reach(index + 1);
    }
    return last;
  }

  // As in `jobs.pop until jobs.empty?`, where the test follows the body.
  void mark_if_stored_in_loop(size_t start) {
    for (size_t index = start + 1; index < std::min(steps_.size(), start + 4); index++) {
      if (opcode_at(steps_[index].pc) != Opcode::loop) continue;
      if (last_store_from(steps_[start], target_of(index))) mark(steps_[start].pc, Intent::update, steps_[start].pc);
    }
  }

  // Where control goes if the read finds something. Empty unless its result is tested straight away.
  [[nodiscard]] std::optional<size_t> step_after_hit(size_t start) const {
    std::vector<uint16_t> copies{find_operand<Dst>(steps_[start].pc)->index};
    bool is_negated = false;
    for (size_t index = start + 1; index < steps_.size(); index++) {
      const Code* pc = steps_[index].pc;
      Opcode opcode = opcode_at(pc);
      std::optional<Src> source = find_operand<Src>(pc);
      if (!source || std::ranges::count(copies, source->index) == 0) break;
      bool tests_nil = opcode == Opcode::branch_immediate && find_operand<Imm>(pc)->value == immediate::nil_bits;
      if (opcode == Opcode::branch_truthy || tests_nil) {
        bool jumps_on_hit = (find_operand<Small>(pc)->value != 0) != (is_negated != tests_nil);
        return jumps_on_hit ? target_of(index) : index + 1;
      }
      if (opcode == Opcode::logical_not || (opcode == Opcode::call && name_in(function_, pc) == "nil?")) {
        is_negated = !is_negated;
        copies = {find_operand<Dst>(pc)->index};
      } else if (opcode == Opcode::move) {
        copies.push_back(find_operand<Dst>(pc)->index);
      } else if (opcode != Opcode::set_env) {
        break;
      }
    }
    return {};
  }

  void mark(const Code* read, Intent intent, const Code* store) {
    plan_.resize(function_->image->code.size());
    plan_[read - function_->code] |= static_cast<uint8_t>(intent);
    for (const Code* pc = std::min(read + 1, store); pc <= store; pc++) plan_[pc - function_->code] |= inside_bit;
  }

  Function* function_;
  std::vector<Origin> origins_;
  std::vector<Step> steps_;
  std::vector<Origin> stored_holders_;
  std::vector<const Code*> filling_fetches_;  // `cache.fetch(key) { cache[key] = ... }`
  const FunctionImage* latest_block_ = nullptr;
  Step latest_read_{};
  std::pair<uint16_t, Step> computed_{};  // The register of the last arithmetic, and the read before that.
  std::vector<uint8_t> plan_;
};

[[gnu::noinline]] Value make_plan(Function* function) {
  std::vector<uint8_t> bytes = Planner(function).run();
  ByteBuffer* plan = bytes.empty() ? nullptr : new_byte_buffer(bytes.size());
  if (plan) std::ranges::copy(bytes, plan->bytes());
  store_site(function, function->image->site_word_count, Value::cell_or_nil(plan));
  return Value::cell_or_nil(plan);
}

uint8_t plan_at(Function* function, uint32_t pc) {
  Value plan = function->sites[function->image->site_word_count];
  if (plan.is_false()) plan = make_plan(function);
  return plan.is_nil() ? 0 : plan.as<ByteBuffer>()->bytes()[pc];
}

}  // namespace

Intent intent_at(Function* function, uint32_t pc) { return static_cast<Intent>(plan_at(function, pc) & ~inside_bit); }
bool is_inside_update(Function* function, uint32_t pc) { return (plan_at(function, pc) & inside_bit) != 0; }

bool may_fill_hash(const Function* function) {
  const FunctionImage& image = *function->image;
  constexpr uint16_t first_parameter = 1;
  for (const Code* pc = image.code.begin(); pc < image.code.end(); pc += info_at(pc).length) {
    bool uses_hash = false;
    for_each_operand(pc, [&]<class Operand>(Operand operand) {
      if constexpr (std::is_same_v<Operand, Src>) uses_hash |= operand.index == first_parameter;
    });
    if (uses_hash) return true;
  }
  return image.has(FunctionImage::has_env) || image.parameters.required != 2 || stores_by_index(image);
}

bool is_instruction_updating() {
  bool is_updating = false;
  bool is_innermost = true;
  walk_frames([&](const FrameView& frame) {
    if (!frame.function) return true;
    is_updating = (is_innermost && frame.function->is_core()) || is_inside_update(frame.function, frame.pc);
    // A method may have been entered in the middle of its caller's update.
    return !is_updating && std::exchange(is_innermost, false);
  });
  return is_updating;
}

}  // namespace shinku
