#include "core/marshal/path.h"

#include "runtime/errors/errors.h"
#include "runtime/modules/method.h"
#include "runtime/modules/module.h"
#include "runtime/modules/variables.h"
#include "runtime/values/string.h"
#include "runtime/values/symbol.h"

namespace shinku::marshal {

Result<Module*> module_at_path(String* path) {
  std::string_view text = path->bytes();
  if (text.empty() || text[0] == '#') return raise(classes.argument_error, "can't retrieve anonymous class ", path);
  Module* found = classes.object;
  for (size_t start = 0; start < text.size();) {
    size_t end = std::min(text.find("::", start), text.size());
    Symbol name = find_symbol(text.substr(start, end - start), path->encoding());
    start = end + 2;
    if (!name || !own_constant(found, name)) {
      return raise(classes.argument_error, "undefined class/module ", text.substr(0, start));
    }
    found = TRY(lookup_constant(new_cref(new_cref(nullptr, classes.object), found), name)).value.try_as<Module>();
    if (!found) return raise(classes.type_error, path, " does not refer to class/module");
  }
  return found;
}

}  // namespace shinku::marshal
