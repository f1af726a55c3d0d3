#include "runtime/calls/builtin.h"

#include <deque>

#include "runtime/calls/call.h"
#include "runtime/calls/function.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/string.h"

namespace shinku {

Unwind builtin_detail::raise_unexpected_type(Value value) {
  return raise(classes.type_error, "wrong argument type ", class_of(value));
}

Status builtin_detail::check_mutable_first(Value value) {
  claim_unless_frozen(value.as_cell());
  return check_mutable(value);
}

Value builtin_detail::enter_forwarder(Value* slots, CallInfo info, Cell* callee, Block* block) {
  auto* method = static_cast<Method*>(callee);
  BuiltinFrame frame{current.frame, nullptr, method, slots[0]};
  current.frame = reinterpret_cast<Frame*>(&frame);
  Value result =
      reinterpret_cast<Value (*)(Value, CallArguments, Block*)>(method->native)(slots[0], {slots, info}, block);
  current.frame = frame.caller;
  return result;
}

// Methods hold an index into this. A deque, so that a library that is loaded later moves nothing.
static std::deque<BuiltinTraits>& declared_traits() {
  static auto* all = new std::deque<BuiltinTraits>(1);
  return *all;
}

const BuiltinTraits& traits_of(const Method* method) {
  if (method->traits_index == 0) return no_traits;
  RuntimeLock lock;
  return declared_traits()[method->traits_index];
}

static uint16_t declare(BuiltinTraits traits, const Builtin& builtin) {
  traits.receiver = builtin.receiver;
  traits.takes_block = builtin.takes_block;
  RuntimeLock lock;
  declared_traits().push_back(traits);
  return declared_traits().size() - 1;
}

static Method* new_builtin_method(std::string_view name, Builtin builtin, const BuiltinTraits& traits,
                                  Visibility visibility) {
  Method* method = new_marker_method(intern(name), MethodKind::builtin);
  method->set_flag(Method::core_flag);
  method->entry = builtin.entry;
  method->native = builtin.native;
  method->arity = builtin.arity;
  if (&traits != &no_traits) method->traits_index = declare(traits, builtin);
  method->visibility = visibility;
  return method;
}

void define_method(Module* module, std::string_view name, Builtin builtin, const BuiltinTraits& traits) {
  bool is_always_private = name == "initialize" || name == "initialize_copy" || name == "respond_to_missing?";
  if (is_always_private && !module->is_singleton()) return define_private_method(module, name, builtin, traits);
  install_method(module, new_builtin_method(name, builtin, traits, Visibility::public_method));
}

void define_private_method(Module* module, std::string_view name, Builtin builtin, const BuiltinTraits& traits) {
  install_method(module, new_builtin_method(name, builtin, traits, Visibility::private_method));
}

void define_singleton_method(Cell* object, std::string_view name, Builtin builtin, const BuiltinTraits& traits) {
  define_method(singleton_class_of_cell(object), name, builtin, traits);
}

void define_module_function(Module* module, std::string_view name, Builtin builtin, const BuiltinTraits& traits) {
  define_private_method(module, name, builtin, traits);
  define_singleton_method(module, name, builtin, traits);
}

static Hash* primitives;

static void add_primitive(Method* method) {
  method->set_flag(Method::frameless_flag);
  made_once(primitives, [] {
    constexpr size_t roughly_all = 2048;
    Hash* table = new_runtime_table();
    table->reserve(roughly_all);
    return table;
  })->store_identical(method->name, method);
}

void define_primitive(std::string_view name, Builtin builtin, const BuiltinTraits& traits) {
  add_primitive(new_builtin_method(name, builtin, traits, Visibility::public_method));
}

Method* find_primitive(Symbol name) { return primitives->find_identical(name).try_as<Method>(); }

Value call_ruby_primitive(Symbol name, Values arguments) {
  Method* method = find_primitive(name);
  if (!method) return raise(classes.not_implemented_error, "no primitive ", name);
  // One written in C++ takes its first argument in the place of self.
  if (method->native && !arguments.empty()) return invoke(method, arguments[0], make_arguments(arguments.subspan(1)));
  return invoke(method, Value::nil(), make_arguments(arguments));
}

Status take_keywords(Hash* keywords, std::initializer_list<Symbol> names, Value* values) {
  for (Symbol name : names) {
    *values++ = keywords ? keywords->find_identical(name) : Value::undefined();
    if (keywords) keywords->remove_identical(name);
  }
  if (!keywords || keywords->size() == 0) return success;
  Array* unknown = new_array();
  for (auto [key, value] : *keywords) unknown->push(key);
  return raise_keyword_error("unknown", unknown);
}

Unwind raise_keyword_error(std::string_view problem, Array* keys) {
  String* list = new_string(keys->size() > 1 ? "s: " : ": ");
  for (size_t index = 0; index < keys->size(); index++) {
    if (index > 0) list->append(", ");
    list->append(TRY(inspect(keys->at(index)))->bytes());
  }
  return raise(classes.argument_error, problem, " keyword", list);
}

static Value define_ruby_primitive(Value body) {
  static Cref* top_level;
  made_once(top_level, [] { return new_cref(nullptr, classes.object); });
  auto* function = body.as<Function>();
  function->set_flag(Function::primitive_flag);
  add_primitive(new_ruby_method(function->name(), function, top_level));
  return Value::nil();
}

BUILTINS { define_primitive("define_primitive", define_ruby_primitive); }

}  // namespace shinku
