// The core methods whose keywords CRuby shows in `parameters`. Gems look for one there before they use it, and replace
// the method if they find none.
#include <algorithm>

#include "core/method/method_object.h"
#include "runtime/errors/errors.h"
#include "runtime/modules/module.h"
#include "runtime/values/array.h"
#include "runtime/values/string.h"
#include "runtime/values/symbol.h"

namespace shinku {

namespace {

struct Signature {
  std::string_view owner;  // The module, for its own methods too.
  std::string_view name;
  std::string_view parameters;  // As in Ruby, without defaults and commas.
};

constexpr std::string_view collection = "full_mark: immediate_mark: immediate_sweep:";
constexpr std::string_view taking = "non_block= timeout:";
constexpr std::string_view giving = "object non_block= timeout:";

constexpr Signature signatures[] = {
    {"Array", "pack", "fmt buffer:"},
    {"Array", "sample", "n= random:"},
    {"Array", "shuffle", "random:"},
    {"Array", "shuffle!", "random:"},
    {"Dir", "[]", "*args base: sort:"},
    {"Dir", "glob", "pattern _flags= flags: base: sort:"},
    {"Dir", "initialize", "name encoding:"},
    {"Dir", "open", "name encoding: &block"},
    {"GC", "garbage_collect", collection},
    {"GC", "start", collection},
    {"Hash", "initialize", "ifnone= capacity: &block"},
    {"IO", "read_nonblock", "len buf= exception:"},
    {"IO", "readline", "sep= limit= chomp:"},
    {"IO", "write_nonblock", "buf exception:"},
    {"Kernel", "Float", "arg exception:"},
    {"Kernel", "Integer", "arg base= exception:"},
    {"Kernel", "clone", "freeze:"},
    {"Kernel", "warn", "*msgs uplevel: category:"},
    {"Marshal", "load", "source proc= freeze:"},
    {"Marshal", "restore", "source proc= freeze:"},
    {"ObjectSpace", "garbage_collect", collection},
    {"Pathname", "mkpath", "mode:"},
    {"Ractor", "make_shareable", "obj copy:"},
    {"Ractor", "new", "*args name: &block"},
    {"Ractor", "shareable_lambda", "self:"},
    {"Ractor", "shareable_proc", "self:"},
    {"Ractor::Port", "<<", "obj move:"},
    {"Ractor::Port", "send", "obj move:"},
    {"String", "unpack", "fmt offset:"},
    {"String", "unpack1", "fmt offset:"},
    {"Thread::Queue", "deq", taking},
    {"Thread::Queue", "pop", taking},
    {"Thread::Queue", "shift", taking},
    {"Thread::SizedQueue", "<<", giving},
    {"Thread::SizedQueue", "deq", taking},
    {"Thread::SizedQueue", "enq", giving},
    {"Thread::SizedQueue", "pop", taking},
    {"Thread::SizedQueue", "push", giving},
    {"Thread::SizedQueue", "shift", taking},
    {"Time", "at", "time subsec= unit= in:"},
    {"Time", "initialize", "year= mon= mday= hour= min= sec= zone= in: precision:"},
    {"Time", "now", "in:"},
    {"TracePoint", "enable", "target: target_line: target_thread:"},
};

Array* parameter_of(std::string_view word) {
  if (word.starts_with('*') || word.starts_with('&'))
    return array_of(word[0] == '*' ? "rest"_sym : "block"_sym, intern(word.substr(1)));
  if (word.ends_with('=') || word.ends_with(':'))
    return array_of(word.back() == '=' ? "opt"_sym : "key"_sym, intern(word.substr(0, word.size() - 1)));
  return array_of("req"_sym, intern(word));
}

}  // namespace

Array* keyword_signature_of(const Method* method) {
  Module* owner = method->is_core() ? method->defined_in.get() : nullptr;
  if (owner && owner->is_singleton()) owner = owner->attached->try_as<Module>();
  if (!owner) return nullptr;
  std::string_view name = text_of(method->original_name);
  const Signature* found = std::ranges::find_if(signatures, [&](const Signature& row) {
    return row.name == name && row.owner == format_message({owner})->bytes();
  });
  if (found == std::end(signatures)) return nullptr;
  Array* list = new_array();
  for (std::string_view rest = found->parameters; !rest.empty();) {
    std::string_view word = rest.substr(0, rest.find(' '));
    list->push(parameter_of(word));
    rest.remove_prefix(std::min(word.size() + 1, rest.size()));
  }
  return list;
}

}  // namespace shinku
