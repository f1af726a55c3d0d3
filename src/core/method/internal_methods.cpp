#include "core/method/internal_methods.h"

#include "runtime/errors/errors.h"
#include "runtime/modules/module.h"
#include "runtime/objects/recent_cells.h"
#include "runtime/values/string.h"
#include "runtime/values/symbol.h"

namespace shinku {

namespace {

struct Row {
  std::string_view file;
  std::string_view owner;  // With a dot for its singleton class.
  std::string_view names;  // Each between spaces. Empty for all.
};

constexpr Row rows[] = {
    {"array", "Array", " fetch_values first last sample shuffle shuffle! "},
    {"dir", "Dir", " initialize "},
    {"dir", "Dir.", " [] glob open "},
    {"gc", "GC", ""},
    {"gc", "GC.", " config count disable enable latest_gc_info start stat stat_heap stress stress= total_time "},
    {"gc", "ObjectSpace.", " garbage_collect "},
    {"hash", "Hash", " initialize "},
    {"io", "IO", " read_nonblock readline write_nonblock "},
    {"kernel", "Kernel", " Float Integer class clone frozen? loop tap then yield_self "},
    {"kernel", "Kernel.", " Float Integer loop "},
    {"marshal", "Marshal.", " load restore "},
    {"nilclass", "NilClass", " rationalize to_c to_f to_i to_r "},
    {"numeric", "Float", " -@ abs magnitude negative? positive? to_f zero? "},
    {"numeric", "Integer",
     " -@ abs bit_length ceildiv denominator even? integer? magnitude numerator odd? ord size times to_i to_int zero? "
     "~ "},
    {"numeric", "Numeric", " +@ conj conjugate dup finite? imag imaginary infinite? integer? real real? "},
    {"pack", "Array", " pack "},
    {"pack", "String", " unpack unpack1 "},
    {"pathname_builtin", "Kernel", " Pathname "},
    {"pathname_builtin", "Pathname", ""},
    {"pathname_builtin", "Pathname.", ""},
    {"prelude", "Enumerable", " to_set "},
    {"prelude", "Kernel", " pp "},
    {"ractor", "Ractor", ""},
    {"ractor", "Ractor.", ""},
    {"ractor", "Ractor::Port", ""},
    {"symbol", "Symbol", " id2name intern name to_s to_sym "},
    {"thread_sync", "Thread::ConditionVariable", ""},
    {"thread_sync", "Thread::Mutex", ""},
    {"thread_sync", "Thread::Queue", " deq pop shift "},
    {"thread_sync", "Thread::SizedQueue", " << deq enq pop push shift "},
    {"timev", "Time", " initialize "},
    {"timev", "Time.", " at now "},
    {"trace_point", "TracePoint", ""},
    {"trace_point", "TracePoint.", ""},
    {"warning", "Kernel", " warn "},
    {"warning", "Kernel.", " warn "},
};

}  // namespace

bool lists_word(std::string_view list, std::string_view word) {
  for (size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    if (list.substr(0, at).ends_with(' ') && list.substr(at + word.size()).starts_with(' ')) return true;
  }
  return false;
}

String* internal_path(std::string_view file) { return format_message({"<internal:", file, ">"}); }

static std::string_view find_internal_file(const Method* method) {
  Module* owner = method->is_core() ? method->defined_in.get() : nullptr;
  bool is_singleton = owner && owner->is_singleton();
  if (is_singleton) owner = owner->attached->try_as<Module>();
  if (!owner || !owner->name) return {};
  std::string_view owner_name = owner->name->bytes();
  for (const Row& row : rows) {
    bool is_owner = row.owner.size() == owner_name.size() + is_singleton && row.owner.starts_with(owner_name) &&
                    row.owner.ends_with('.') == is_singleton;
    if (is_owner && (row.names.empty() || lists_word(row.names, text_of(method->original_name)))) return row.file;
  }
  return {};
}

// A TracePoint asks at each call of a builtin, and nearly all have none.
std::string_view internal_file_of(const Method* method) {
  static constinit RecentCells<const Method, 128> without_file;
  size_t hash = method->original_name.id;
  if (without_file.at(hash) == method) return {};
  std::string_view file = find_internal_file(method);
  if (file.empty()) without_file.keep(hash, method);
  return file;
}

}  // namespace shinku
