// Matching arguments to parameters, when a plain copy will not do.
#include <algorithm>

#include "interpreter/calls.h"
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

void bind_positional(const Parameters& parameters, Values given, Value* next) {
  auto take = [&](size_t count, size_t available, Value filler) {
    size_t taken = std::min(count, available);
    for (size_t index = 0; index < count; index++) *next++ = index < taken ? given[index] : filler;
    given = given.subspan(taken);
  };
  auto spare = [&] { return given.size() - std::min<size_t>(given.size(), parameters.post); };
  take(parameters.required, given.size(), Value::nil());
  take(parameters.optional, spare(), Value::undefined());
  if (parameters.has(Parameters::has_rest)) {
    *next++ = new_array(given.first(spare()));
    given = given.subspan(spare());
  }
  take(parameters.post, given.size(), Value::nil());
}

// False, having changed nothing that matters, if a name is unknown.
bool bind_named_keywords(Function* function, CallArguments arguments, Value* registers) {
  const auto& keywords = function->image->parameters.keywords;
  Values names = arguments.slots[arguments.count() + 1].as<Array>()->elements();
  Values values = arguments.values().last(names.size());
  size_t found = 0;
  for (size_t index = 0; index < keywords.size(); index++) {
    size_t position = std::ranges::find(names, Value(function->unit->symbol(keywords[index].name))) - names.begin();
    registers[index] = position < names.size() ? values[position] : Value::undefined();
    found += position < names.size() ? 1 : 0;
  }
  return found == names.size();
}

Status bind_keywords(Function* function, CallArguments arguments, Value* registers) {
  const Parameters& parameters = function->image->parameters;
  Hash* rest = nullptr;
  if (!arguments.info.has(CallInfo::keyword_names) || !bind_named_keywords(function, arguments, registers)) {
    if (arguments.info.has_keywords()) rest = arguments.with_keyword_hash().values().back().as<Hash>();
    for (size_t index = 0; index < parameters.keywords.size(); index++) {
      Symbol name = function->unit->symbol(parameters.keywords[index].name);
      registers[index] = rest ? TRY(rest->remove(name)) : Value::undefined();
    }
  }
  Array* faulty = nullptr;
  for (size_t index = 0; index < parameters.keywords.size(); index++) {
    if (!parameters.keywords[index].required || !registers[index].is_undefined()) continue;
    if (!faulty) faulty = new_array();
    faulty->push(function->unit->symbol(parameters.keywords[index].name));
  }
  if (faulty) return at_definition(function, raise_keyword_error("missing", faulty));
  if (parameters.has(Parameters::has_keyword_rest)) {
    // Nothing but a call can see those of `...`.
    registers[parameters.keywords.size()] = rest                                       ? Value(rest)
                                            : parameters.has(Parameters::forwards_all) ? Value::nil()
                                                                                       : Value(new_hash());
  } else if (rest && rest->size() > 0) {
    faulty = new_array();
    for (auto [key, value] : *rest) faulty->push(key);
    return at_definition(function, raise_keyword_error("unknown", faulty));
  }
  return success;
}

[[gnu::noinline]] Status bind_generally(Function* function, CallArguments arguments, bool is_proc, Value* registers) {
  const Parameters& parameters = function->image->parameters;
  bool takes_keywords = parameters.keywords.size() > 0 || parameters.has(Parameters::has_keyword_rest);
  bool has_keywords = arguments.info.has_keywords();
  Values positional = arguments.values();
  if (has_keywords) {
    if (parameters.has(Parameters::refuses_keywords))
      return at_definition(function, raise(classes.argument_error, "no keywords accepted"));
    if (takes_keywords) {
      positional = positional.first(arguments.positional_count());
    } else {
      positional = arguments.with_keyword_hash().values();
      if (function->has(Function::ruby2_keywords_flag))
        positional.back().as_cell()->set_flag(Hash::ruby2_keywords_flag);
    }
  }
  size_t least = parameters.required + parameters.post;
  if (is_proc) {
    if (positional.size() == 1 && !has_keywords && spreads_lone_array(parameters)) {
      Array* array = positional[0].is<Array>() ? positional[0].as<Array>() : TRY(try_coerce_to_array(positional[0]));
      if (array) positional = array->elements();
    }
  } else if (positional.size() < least ||
             (positional.size() > least + parameters.optional && !parameters.has(Parameters::has_rest))) {
    return at_definition(function, raise_wrong_count(function, positional.size()));
  }
  bind_positional(parameters, positional, registers + 1);
  if (!takes_keywords) return success;
  return bind_keywords(function, arguments, registers + 1 + parameters.positional_registers());
}

}  // namespace

bool spreads_lone_array(const Parameters& parameters) {
  int required = parameters.required + parameters.post;
  return required + parameters.optional > 1 ||
         (required == 1 && parameters.has(Parameters::has_rest | Parameters::trailing_comma));
}

Status bind_arguments(Function* function, CallArguments arguments, bool is_proc, Value* registers) {
  if (arguments.info.has(bound_arguments)) return std::ranges::copy(arguments.values(), registers + 1), success;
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
