#include "interpreter/unused_block.h"

#include <set>
#include <vector>

#include "runtime/errors/method_label.h"
#include "runtime/errors/warnings.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/parallel/turns.h"
#include "runtime/values/string.h"
#include "runtime/values/symbol.h"

namespace shinku {

static auto& names_that_use_blocks = *new std::vector<bool>;

static uint32_t place_of(Symbol name) { return name.id & ~Symbol::dynamic_bit; }

static bool uses_block(const Function* body) { return body->image->has(FunctionImage::uses_block); }

void note_block_use(const Function* body) {
  if (!uses_block(body) || body->is_core()) return;
  RuntimeLock lock;
  uint32_t id = place_of(body->name());
  if (id >= names_that_use_blocks.size()) names_that_use_blocks.resize(id + 1);
  names_that_use_blocks[id] = true;
}

// A method of the same name that uses its block need not have been defined yet.
static bool has_namesake_using_block(const Function* body) {
  const UnitImage* unit = body->unit->image;
  for (const FunctionImage& other : unit->functions) {
    if (other.name == body->image->name && other.has(FunctionImage::uses_block)) return true;
  }
  return false;
}

static bool is_excused(const Function* body) {
  Symbol name = body->name();
  if (name == "initialize"_sym) return true;
  if (warning_settings.strict_unused_block) return false;
  if (place_of(name) < names_that_use_blocks.size() && names_that_use_blocks[place_of(name)]) return true;
  return has_namesake_using_block(body);
}

Status warn_of_unused_block(const CallPoint& point, const Method* method, const Block* block) {
  WarningLevel level = warning_settings.strict_unused_block ? WarningLevel::always : WarningLevel::verbose;
  if (!is_warning_enabled(level) || method->kind != MethodKind::ruby) return success;
  Function* body = method->function();
  run_alone();
  if (body->is_core() || point.function->is_core() || uses_block(body) || is_excused(body)) return success;
  // Once for literal blocks, and once for Procs.
  static auto& reported = *new std::set<std::pair<const Code*, bool>>;
  if (!reported.emplace(body->code, block->proc != nullptr).second) return success;
  return warn(level, {"the block passed to '", qualified_label(format_message({body->name()}), method->defined_in),
                      "' defined at ", body->unit->path.get(), ":", body->image->start.line, " may be ignored"});
}

}  // namespace shinku
