// Arity, parameters and source locations.
#include <algorithm>

#include "core/method/internal_methods.h"
#include "core/method/method_object.h"
#include "runtime/modules/module.h"
#include "runtime/values/array.h"
#include "runtime/values/string.h"
#include "runtime/values/symbol.h"

namespace shinku {

static bool takes_keywords(const ParametersImage& parameters) {
  return parameters.keywords.size() > 0 || parameters.has(ParametersImage::has_keyword_rest);
}

static int arity_of(const Function* function, bool is_strict) {
  const ParametersImage& parameters = function->image->parameters;
  int required = parameters.required + parameters.post;
  bool has_rest = parameters.has(ParametersImage::has_rest);
  if (function->is_core()) return has_rest || parameters.optional > 0 || takes_keywords(parameters) ? -1 : required;
  bool needs_keywords = false;
  for (const KeywordImage& keyword : parameters.keywords) needs_keywords |= keyword.required;
  int minimum = required + needs_keywords;
  bool has_optional = parameters.optional > 0 || (takes_keywords(parameters) && !needs_keywords);
  return has_rest || (is_strict && has_optional) ? -minimum - 1 : minimum;
}

int arity_of(const Block* block) {
  // The core may have a block pass for the one that it wraps.
  Value borrowed = block->proc ? get_ivar(block->proc, "arity"_sym) : Value::nil();
  if (borrowed.is_fixnum()) return static_cast<int>(borrowed.as_fixnum());
  if (Function* function = block->function()) return arity_of(function, block->is_lambda());
  if (MethodObject* object = method_of_block(block)) return arity_of(object->method);
  return symbol_of_block(block) ? -2 : -1;
}

int arity_of(const Method* method) {
  if (Array* signature = keyword_signature_of(method)) {
    auto is_required = [](Value parameter) { return parameter.as<Array>()->at(0) == Value("req"_sym); };
    return -1 - static_cast<int>(std::ranges::count_if(signature->elements(), is_required));
  }
  switch (method->kind) {
    case MethodKind::ruby: return arity_of(method->function(), true);
    case MethodKind::block: return arity_of(method->payload->as<Block>());
    case MethodKind::attr_reader: return 0;
    case MethodKind::attr_writer: return 1;
    default: return method->arity;
  }
}

static Array* nameless_parameters(int arity) {
  Array* list = new_array();
  for (int count = arity < 0 ? -arity - 1 : arity; count > 0; count--) list->push(array_of("req"_sym));
  if (arity < 0) list->push(array_of("rest"_sym));
  return list;
}

static Array* parameters_of(Function* function, bool is_strict) {
  if (function->is_core()) return nameless_parameters(arity_of(function, true));
  const ParametersImage& parameters = function->image->parameters;
  Array* list = new_array();
  uint32_t position = 0;
  auto add = [&](Symbol kind, uint32_t count) {
    for (; count > 0; count--) {
      uint32_t name = parameters.names[position++];
      bool is_named = name != no_index && !parameters.has(ParametersImage::implicit_it);
      list->push(is_named ? array_of(kind, function->unit->symbol(name)) : array_of(kind));
    }
  };
  Symbol required = is_strict ? "req"_sym : "opt"_sym;
  add(required, parameters.required);
  add("opt"_sym, parameters.optional);
  add("rest"_sym, parameters.has(ParametersImage::has_rest));
  add(required, parameters.post);
  for (bool wanted : {true, false}) {
    for (const KeywordImage& keyword : parameters.keywords) {
      if (keyword.required == wanted)
        list->push(array_of(wanted ? "keyreq"_sym : "key"_sym, function->unit->symbol(keyword.name)));
    }
  }
  position += parameters.keywords.size();
  add("keyrest"_sym, parameters.has(ParametersImage::has_keyword_rest));
  if (function->has(Function::ruby2_keywords_flag)) list->push(array_of("keyrest"_sym, "**"_sym));
  if (parameters.has(ParametersImage::refuses_keywords)) list->push(array_of("nokey"_sym));
  add("block"_sym, parameters.has(ParametersImage::has_block));
  return list;
}

Array* parameters_of(const Block* block, bool as_lambda) {
  if (Function* function = block->function()) return parameters_of(function, as_lambda);
  MethodObject* object = method_of_block(block);
  return object ? parameters_of(object->method) : nameless_parameters(arity_of(block));
}

Array* parameters_of(const Method* method) {
  if (Array* signature = keyword_signature_of(method)) return signature;
  if (method->kind == MethodKind::block) return parameters_of(method->payload->as<Block>(), true);
  if (method->kind == MethodKind::attr_writer && !method->cref &&
      has_ancestor(method->defined_in, classes.struct_class))
    return array_of(array_of("req"_sym, "_"_sym));
  return method->function() ? parameters_of(method->function(), true) : nameless_parameters(arity_of(method));
}

static Value source_location_of(Function* function) {
  if (function->is_core()) return Value::nil();
  return array_of(function->unit->path.get(), Value::fixnum(function->image->start.line));
}

Value source_location_of(const Block* block) {
  if (Function* function = block->function()) return source_location_of(function);
  MethodObject* object = method_of_block(block);
  return object ? source_location_of(object->method) : Value::nil();
}

Value source_location_of(const Method* method) {
  if (std::string_view file = internal_file_of(method); !file.empty())
    return array_of(internal_path(file), Value::fixnum(1));
  if (method->kind == MethodKind::block) return source_location_of(method->payload->as<Block>());
  if (method->function()) return source_location_of(method->function());
  if (method->kind == MethodKind::builtin || !method->cref) return Value::nil();
  return new_array(method->cref->instance->as<Array>()->elements());
}

// An attribute runs no code, so its scope is free to hold this.
void set_attribute_location(Method* method, String* path, int32_t line) {
  Cref* holder = new_cref(nullptr, classes.object);
  holder->instance.set(holder, array_of(path, Value::fixnum(line)));
  method->cref.set(method, holder);
}

bool pass_keywords_through(Function* function) {
  const ParametersImage& parameters = function->image->parameters;
  if (!parameters.has(ParametersImage::has_rest) || parameters.post > 0 || takes_keywords(parameters)) return false;
  function->set_flag(Function::ruby2_keywords_flag);
  return true;
}

}  // namespace shinku
