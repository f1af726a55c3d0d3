#include "system/path_text.h"

#include <algorithm>

namespace shinku {

size_t leading_slash_count(std::string_view path) { return std::min(path.find_first_not_of('/'), path.size()); }

std::string without_dots(std::string_view path) {
  size_t root_size = leading_slash_count(path);
  std::string result(root_size, '/');
  for (size_t start = root_size, end = 0; start < path.size(); start = end + 1) {
    end = std::min(path.find('/', start), path.size());
    std::string_view name = path.substr(start, end - start);
    if (name == "..") {
      result.resize(std::max(result.rfind('/'), root_size));
    } else if (!name.empty() && name != ".") {
      result.append(result.size() > root_size ? "/" : "").append(name);
    }
  }
  return result;
}

}  // namespace shinku
