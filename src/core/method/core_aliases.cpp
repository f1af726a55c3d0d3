// The names that CRuby makes aliases. Its other synonyms are each a method of their own, as all are here.
#include "core/method/internal_methods.h"
#include "core/method/method_object.h"
#include "runtime/modules/module.h"
#include "runtime/objects/recent_cells.h"
#include "runtime/values/string.h"
#include "runtime/values/symbol.h"

namespace shinku {

namespace {

struct Alias {
  std::string_view name;
  std::string_view original;
  std::string_view owners;  // Each between spaces. It stands for the singleton class too.
};

constexpr std::string_view queues = " Thread::Queue Thread::SizedQueue ";

constexpr Alias aliases[] = {
    {"inspect", "to_s", " ARGF.class FalseClass Fiber Float Integer Module Proc Thread TrueClass "},
    {"to_s", "inspect", " Array Data Hash Ractor Set Struct "},
    {"to_s", "name", " Encoding "},
    {"append", "push", " Array "},
    {"prepend", "unshift", " Array "},
    {"magnitude", "abs", " Float Integer "},
    {"conj", "conjugate", " Numeric "},
    {"imag", "imaginary", " Numeric "},
    {"to_i", "fileno", " IO "},
    {"yield_self", "then", " Kernel "},
    {"restore", "load", " Marshal "},
    {"deconstruct", "captures", " MatchData "},
    {"/", "+", " Pathname "},
    {"===", "==", " Pathname "},
    {"eql?", "==", " Pathname Set "},
    {"delete", "unlink", " Pathname "},
    {"to_path", "to_s", " Pathname "},
    {"pwd", "getwd", " Pathname "},
    {"<<", "send", " Ractor Ractor::Port "},
    {"recv", "receive", " Ractor "},
    {"+", "|", " Set "},
    {"union", "|", " Set "},
    {"difference", "-", " Set "},
    {"intersection", "&", " Set "},
    {"<", "proper_subset?", " Set "},
    {"<=", "subset?", " Set "},
    {">", "proper_superset?", " Set "},
    {">=", "superset?", " Set "},
    {"<<", "add", " Set "},
    {"===", "include?", " Set "},
    {"member?", "include?", " Set "},
    {"filter!", "select!", " Set "},
    {"map!", "collect!", " Set "},
    {"length", "size", " Set "},
    {"signm", "message", " SignalException "},
    {"dedup", "-@", " String "},
    {"id2name", "to_s", " Symbol "},
    {"intern", "to_sym", " Symbol "},
    {"<<", "push", queues},
    {"enq", "push", queues},
    {"deq", "pop", queues},
    {"shift", "pop", queues},
    {"size", "length", " Thread::Queue "},
    {"iso8601", "xmlschema", " Time "},
    {"gm", "utc", " Time "},
    {"mktime", "local", " Time "},
};

}  // namespace

Symbol shown_original_name(const Method* method) {
  static constinit RecentCells<const Method, 64> unaliased;  // A TracePoint may ask at each call.
  if (unaliased.at(method->original_name.id) == method) return method->original_name;
  Module* owner = method->is_core() ? method->defined_in.get() : nullptr;
  if (owner && owner->is_singleton()) owner = owner->attached->try_as<Module>();
  if (!owner || !owner->name) return method->original_name;
  std::string_view name = text_of(method->original_name);
  for (const Alias& alias : aliases) {
    if (alias.name == name && lists_word(alias.owners, owner->name->bytes())) return intern(alias.original);
  }
  return unaliased.keep(method->original_name.id, method)->original_name;
}

}  // namespace shinku
