#include "core/ractor/isolate.h"

#include <algorithm>
#include <vector>

#include "core/ractor/variable_uses.h"
#include "runtime/calls/builtin.h"
#include "runtime/threads/ractor.h"
#include "runtime/threads/shareable.h"
#include "runtime/values/string.h"

namespace shinku {

namespace {

struct OuterVariable {
  Symbol name;
  Env* env;
  uint32_t slot;  // no_index for a method's block parameter that is never stored.
  bool is_written;

  [[nodiscard]] Value value() const {
    claim(env, Access::read);
    return slot == no_index ? proc_or_nil(env->block) : env->slots()[slot];
  }
};

// What a function uses of its surroundings. The chain of Envs keeps alive all that it points to.
class OuterUses {
 public:
  OuterUses(Function* function, Env* outer) : outer_(outer) {
    const VariableUses& uses = variable_uses_of(function);
    for (EnvAccess access : uses.outer) add(access);
    yields = uses.yields;
    if (uses.loads_block && !yields && !uses.calls_super && outer) add_block_parameter(outer->outermost());
  }

  std::vector<OuterVariable> variables;
  bool yields = false;

 private:
  void add(EnvAccess access) {
    Env* env = outer_;
    for (uint32_t depth = access.depth; depth > 0; depth--) env = env->parent;
    const auto& locals = env->function->image->locals;
    const LocalImage* local = std::ranges::find(locals, access.slot, &LocalImage::index);
    Symbol name = local == locals.end() ? Symbol() : env->function->unit->symbol(local->name);
    if (!name || text_of(name).starts_with('%')) return;  // A flip-flop's state starts afresh.
    auto known = std::ranges::find(variables, name, &OuterVariable::name);
    if (known == variables.end()) return variables.push_back({name, env, access.slot, access.writes});
    known->is_written |= access.writes;
  }

  void add_block_parameter(Env* home) {
    const ParametersImage& parameters = home->function->image->parameters;
    if (!parameters.has(ParametersImage::has_block)) return;
    variables.push_back(
        {home->function->unit->symbol(parameters.names[parameters.registers()]), home, no_index, false});
  }

  Env* outer_;
};

// A parameter's first value is stored like any other.
bool may_be_reassigned(const OuterVariable& variable) {
  return std::ranges::count(variable_uses_of(variable.env->function).own_stores, variable.slot) > 1;
}

Status refuse_uses(std::string_view aim, const OuterUses& uses, bool allows_reading) {
  String* names = new_string();
  for (const OuterVariable& variable : uses.variables) {
    if (allows_reading && !variable.is_written) continue;
    names = format_message({names, names->size() == 0 ? "" : ", ", variable.name});
  }
  if (names->size() == 0) {
    return uses.yields ? Status(raise(classes.argument_error, "can not ", aim, " because it uses 'yield'.")) : success;
  }
  return raise(classes.argument_error, "can not ", aim, " because it accesses outer variables (", names,
               uses.yields ? ") and uses 'yield'." : ").");
}

Env* isolated_copy(Env* env, const OuterUses& uses) {
  if (!env) return nullptr;
  Env* copy = new_env(env->function, isolated_copy(env->parent, uses));
  copy->flags = Env::finished_flag;
  mark_shareable(copy);
  for (const OuterVariable& variable : uses.variables) {
    if (variable.env != env) continue;
    variable.slot == no_index ? copy->block.set(copy, env->block) : copy->store(variable.slot, variable.value());
  }
  return copy;
}

Status check_shareable_variable(const OuterVariable& variable) {
  if (may_be_reassigned(variable)) {
    return raise(ractor_classes.isolation_error, "cannot make a shareable Proc because the outer variable '",
                 variable.name, "' may be reassigned.");
  }
  if (is_shareable(variable.value())) return success;
  return raise(ractor_classes.isolation_error, "cannot make a shareable Proc because it can refer unshareable object ",
               TRY(inspect(variable.value())), " from variable '", variable.name, "'");
}

// The body of a Ractor, which may use no outer variable at all.
Value isolated_proc(Value self, Block* block) {
  if (!block->function()) return proc_of(block);
  Block isolated = rebound_block(block, self, block->context);
  if (!block->proc || !block->proc->has_mark(Cell::shareable_mark)) {
    OuterUses uses(block->function(), block->env);
    TRY(refuse_uses("isolate a Proc", uses, false));
    isolated.env = isolated_copy(block->env, uses);
  }
  return new_proc(classes.proc, &isolated, block->is_lambda());
}

template <bool Lambda>
Value shareable_proc(Value self, Block* block) {
  if (!block) return raise(classes.argument_error, "tried to create Proc object without a block");
  if (!is_shareable(self))
    return raise(ractor_classes.isolation_error, "self should be shareable: ", TRY(stringify(self)));
  if (!block->function() && !symbol_of_block(block)) return raise(classes.runtime_error, "not supported yet");
  Block rebound = rebound_block(block, block->function() ? self : block->self, block->context);
  Proc* proc = new_proc(classes.proc, &rebound, block->is_lambda() || (Lambda && !block->proc));
  TRY(make_proc_shareable(proc));
  proc->freeze();
  mark_shareable(proc);
  return proc;
}

}  // namespace

Status make_proc_shareable(Proc* proc) {
  Block* block = proc->block;
  if (!is_shareable(block->self)) {
    return raise(ractor_classes.isolation_error, "Proc's self is not shareable: ", TRY(inspect(proc)));
  }
  if (!block->function()) return success;
  OuterUses uses(block->function(), block->env);
  TRY(refuse_uses("make a Proc shareable", uses, true));
  for (const OuterVariable& variable : uses.variables) TRY(check_shareable_variable(variable));
  Env* env = isolated_copy(block->env, uses);
  heap::write_barrier(block, Value(env).bits());
  block->env = env;
  return success;
}

Status check_eval_isolation(Function* function, Env* outer) {
  if (!outer || !outer->outermost()->has_mark(Cell::shareable_mark)) return success;
  for (const OuterVariable& variable : OuterUses(function, outer).variables) {
    if (!variable.env->has_mark(Cell::shareable_mark)) continue;
    return raise(classes.syntax_error, function->unit->path.get(), ":", function->image->start.line,
                 ": can not access variable '", variable.name, "' from isolated Proc");
  }
  return success;
}

BUILTINS {
  define_primitive("isolated_proc", isolated_proc);
  define_primitive("shareable_proc", shareable_proc<false>);
  define_primitive("shareable_lambda", shareable_proc<true>);
}

}  // namespace shinku
