// Layout::index_of for paths that have no site to remember it, inline and with a plain result.
#pragma once

#include "runtime/objects/layout.h"

namespace shinku {

constexpr uint32_t no_variable = UINT32_MAX;

struct RecentVariable {
  const Layout* layout;
  Symbol name;
  uint32_t index;
};
extern constinit thread_local RecentVariable recent_variables[1024];
uint32_t search_layout(const Layout* layout, Symbol name, RecentVariable& entry);

[[gnu::always_inline]] inline uint32_t variable_index(const Layout* layout, Symbol name) {
  size_t hash = reinterpret_cast<uintptr_t>(layout) / 16 + size_t{name.id} * 31;
  RecentVariable& entry = recent_variables[hash % std::size(recent_variables)];
  return entry.layout == layout && entry.name == name ? entry.index : search_layout(layout, name, entry);
}

}  // namespace shinku
