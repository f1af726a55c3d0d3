#include "core/loader/core_image.h"

#include <utility>
#include <vector>

#include "runtime/boot.h"
#include "runtime/builtin.h"
#include "runtime/function.h"

namespace shinku {

static std::vector<std::pair<std::string_view, const UnitImage*>> library_files;

static Status run_unit(const UnitImage* image) {
  Context* top_level = new_context(nullptr, new_cref(nullptr, classes.object));
  TRY(run_function(new_unit(image)->function(0), main_object, top_level));
  return success;
}

Status run_core_image(std::string_view image) {
  constexpr std::string_view library_prefix = "<internal:core/library/";
  while (!image.empty()) {
    const auto* unit = reinterpret_cast<const UnitImage*>(image.data());
    std::string_view path = text_of(unit->path);
    if (path.starts_with(library_prefix)) {
      library_files.emplace_back(path.substr(0, path.rfind('.')).substr(library_prefix.size()), unit);
    } else {
      TRY(run_unit(unit));
    }
    image.remove_prefix(unit->byte_count);
  }
  return success;
}

static const UnitImage* find_library_file(std::string_view wanted) {
  for (auto [name, unit] : library_files) {
    if (name == wanted) return unit;
  }
  return nullptr;
}

bool has_library_file(std::string_view name) { return find_library_file(name) != nullptr; }

Status run_library_file(std::string_view name) {
  const UnitImage* unit = find_library_file(name);
  return unit ? run_unit(unit) : success;
}

}  // namespace shinku
