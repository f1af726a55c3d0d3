#include "loader/core_image.h"

#include <utility>
#include <vector>

#include "runtime/boot.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/function.h"

namespace shinku {

static std::vector<std::pair<std::string_view, const UnitImage*>> deferred_files;

static Status run_unit(const UnitImage* image) {
  Context* top_level = new_context(nullptr, new_cref(nullptr, classes.object));
  TRY(run_function(new_unit(image)->function(0), main_object, top_level));
  return success;
}

static bool runs_at_start(std::string_view name) { return !name.starts_with("stdlib/") && !name.starts_with("capi/"); }

Status run_core_image(std::string_view image) {
  constexpr std::string_view prefix = "<internal:";
  while (!image.empty()) {
    const auto* unit = reinterpret_cast<const UnitImage*>(image.data());
    std::string_view path = text_of(unit->path);
    std::string_view name = path.substr(0, path.rfind('.')).substr(prefix.size());
    if (runs_at_start(name)) {
      TRY(run_unit(unit));
    } else {
      deferred_files.emplace_back(name, unit);
    }
    image.remove_prefix(unit->byte_count);
  }
  return success;
}

static const UnitImage* find_deferred_file(std::string_view wanted) {
  for (auto [name, unit] : deferred_files) {
    if (name == wanted) return unit;
  }
  return nullptr;
}

bool has_deferred_file(std::string_view name) { return find_deferred_file(name) != nullptr; }

Status run_deferred_file(std::string_view name) {
  const UnitImage* unit = find_deferred_file(name);
  return unit ? run_unit(unit) : success;
}

}  // namespace shinku
