// Binding a call's arguments, when a plain copy will not do. parameters.h has the rules.
#include <algorithm>

#include "interpreter/calls.h"
#include "interpreter/parameters.h"
#include "runtime/calls/builtin.h"
#include "runtime/errors/backtrace.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/string.h"

namespace shinku {

namespace {

using Parameters = ParametersImage;

// An error about the arguments belongs to the line of the definition, which a trace marks by a pc of nil.
[[gnu::cold]] Unwind at_definition(Function* function, Unwind raised) {
  Value error = rescue(classes.argument_error);
  Value trace = error.is_undefined() ? error : get_ivar(error, "trace"_sym);
  if (trace.is_undefined()) return raised;
  auto entries = trace.as<Trace>()->entries();
  if (!entries.empty() && entries[0].function == function) entries[0].pc = Value::nil();
  return raised;
}

[[gnu::cold]] Unwind raise_wrong_count(Function* function, size_t given) {
  const Parameters& parameters = function->image->parameters;
  int least = parameters.required + parameters.post;
  int most = parameters.has(Parameters::has_rest) ? -1 : least + parameters.optional;
  String* names = new_string();
  int required_count = 0;
  for (const KeywordImage& keyword : parameters.keywords) {
    if (!keyword.required) continue;
    if (required_count++ > 0) names->append(", ");
    names->append(text_of(function->unit->symbol(keyword.name)));
  }
  if (required_count == 0) return raise_arity(given, least, most);
  String* bound = most == least ? new_string() : most < 0 ? new_string("+") : format_message({MessagePart(".."), most});
  return raise(classes.argument_error, "wrong number of arguments (given ", given, ", expected ", least, bound,
               "; required keyword", required_count > 1 ? "s: " : ": ", names, ")");
}

// Binds values, and raises for a wrong call.
class ValueBinder {
 public:
  ValueBinder(Function* function, CallArguments arguments, Value* registers)
      : function_(function), arguments_(arguments), registers_(registers), next_(registers + 1) {
    positional_ = arguments.values();
    if (arguments.info.has(CallInfo::keyword_names)) {
      names_ = arguments.slots[arguments.count() + 1].as<Array>()->elements();
      positional_ = positional_.first(positional_.size() - names_.size());
    } else if (arguments.info.has(CallInfo::keyword_hash)) {
      hash_ = positional_.back().as<Hash>();
      positional_ = positional_.first(positional_.size() - 1);
    }
  }

  [[nodiscard]] Values positional() const { return positional_; }
  [[nodiscard]] bool has_keywords() const { return hash_ ? hash_->size() > 0 : taken_count_ < names_.size(); }

  bool pass_keywords_as_hash() {
    positional_ = arguments_.with_keyword_hash().values();
    if (function_->has(Function::ruby2_keywords_flag))
      positional_.back().as_cell()->set_flag(Hash::ruby2_keywords_flag);
    return true;
  }

  bool spread_lone_array() {
    Result<Array*> array =
        positional_[0].is<Array>() ? positional_[0].as<Array>() : try_coerce_to_array(positional_[0]);
    if (array.value) positional_ = array.value->elements();
    return !array.failed;
  }

  void put(Value value) { *next_++ = value; }
  void put_array(Values elements) { put(new_array(elements)); }

  Result<bool> put_keyword(Symbol name) {
    Value value = hash_ ? TRY(hash_->remove(name)) : take_named(name);
    if (!value.is_undefined()) put(value);
    return !value.is_undefined();
  }

  void put_other_keywords() { put(other_keywords()); }

  [[gnu::cold]] void fail(BindingError error) { static_cast<void>(at_definition(function_, raise_for(error))); }

 private:
  Value take_named(Symbol name) {
    size_t position = std::ranges::find(names_, Value(name)) - names_.begin();
    if (position == names_.size()) return Value::undefined();
    taken_count_++;
    return arguments_.values().last(names_.size())[position];
  }

  Hash* other_keywords() {
    if (hash_) return hash_;
    if (!has_keywords()) return new_hash();
    Hash* all = arguments_.with_keyword_hash().values().back().as<Hash>();
    for (const KeywordImage& keyword : function_->image->parameters.keywords)
      all->remove_identical(function_->unit->symbol(keyword.name));
    return all;
  }

  Array* missing_keywords() {
    const Parameters& parameters = function_->image->parameters;
    const Value* value = registers_ + 1 + parameters.positional_registers();
    Array* missing = new_array();
    for (const KeywordImage& keyword : parameters.keywords) {
      if (value++->is_undefined() && keyword.required) missing->push(function_->unit->symbol(keyword.name));
    }
    return missing;
  }

  Unwind raise_for(BindingError error) {
    switch (error) {
      case BindingError::wrong_count: return raise_wrong_count(function_, positional_.size());
      case BindingError::keywords_refused: return raise(classes.argument_error, "no keywords accepted");
      case BindingError::missing_keyword: return raise_keyword_error("missing", missing_keywords());
      default: return raise_keyword_error("unknown", other_keywords()->column(&Hash::Pair::key));
    }
  }

  Function* function_;
  CallArguments arguments_;
  const Value* registers_;
  Value* next_;
  Values positional_;
  // The keywords come by name or in a Hash.
  Values names_;
  size_t taken_count_ = 0;
  Hash* hash_ = nullptr;
};

[[gnu::noinline]] Status bind_generally(Function* function, CallArguments arguments, bool is_proc, Value* registers) {
  ValueBinder binder(function, arguments, registers);
  if (!bind_parameters(function, is_proc, binder)) return Unwind{};
  return success;
}

}  // namespace

Status bind_arguments(Function* function, CallArguments arguments, bool is_proc, Value* registers) {
  if (arguments.info.has(bound_arguments)) {
    std::ranges::copy(arguments.values(), registers + 1);
    return success;
  }
  const Parameters& parameters = function->image->parameters;
  if (function->simple_call == UINT32_MAX || parameters.post != 0 || arguments.info.has_keywords()) {
    return bind_generally(function, arguments, is_proc, registers);
  }
  // What is left are the common cases: defaults, and a block that takes more or fewer values than it is given.
  Values given = arguments.values();
  size_t count = function->simple_call;
  if (is_proc && given.size() == 1 && count > 1) {
    if (!given[0].is<Array>()) return bind_generally(function, arguments, is_proc, registers);
    given = given[0].as<Array>()->elements();
  } else if (!is_proc && (given.size() < parameters.required || given.size() > count)) {
    return at_definition(function, raise_wrong_count(function, given.size()));
  }
  for (size_t index = 0; index < count; index++) {
    Value absent = index < parameters.required ? Value::nil() : Value::undefined();
    registers[index + 1] = index < given.size() ? given[index] : absent;
  }
  return success;
}

}  // namespace shinku
