// Calls that have no instruction: of primitives with splats, keywords or a block that breaks, and END's of at_exit.
#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {

void open_break_target(Env* env, const Block* block);
Value close_break_target(Env* env, Value result);

static Value invoke_primitive(Symbol name, CallArguments arguments, Block* block) {
  Method* method = find_primitive(name);
  if (!method) return raise(classes.not_implemented_error, "no primitive ", name);
  if (method->kind != MethodKind::builtin || arguments.count() == 0)
    return invoke(method, Value::nil(), arguments, block);
  return invoke(method, arguments.values()[0], arguments.without_first(), block);
}

static Value apply(Value name, Array* positional, Optional<Value> keywords, Block* block) {
  Hash* given = keywords ? keywords->try_as<Hash>() : nullptr;
  return invoke_primitive(name.as_symbol(), make_arguments(positional->elements(), given), block);
}

static Value catch_break(Value name, CallArguments arguments, Block* block) {
  Env* env = block->env;
  open_break_target(env, block);
  return close_break_target(env, invoke_primitive(name.as_symbol(), arguments, block));
}

static Value end_block(Value, Block* block) { return send(classes.kernel, "at_exit"_sym, make_arguments({}), block); }

BUILTINS {
  define_primitive("syntax_apply", apply);
  define_primitive("syntax_catch_break", catch_break);
  define_primitive("syntax_end_block", end_block);
}

}  // namespace shinku
