// One pass over the tree that finds the scopes and their facts. docs/bytecode.md says which scopes need an Env.
#include "compiler/scope.h"

#include <algorithm>
#include <utility>

namespace shinku::compiler {

constexpr size_t most_locals_to_scan = 16;

Local* Scope::find(std::string_view name) {
  if (locals.size() <= most_locals_to_scan) {
    auto found = std::find_if(locals.begin(), locals.end(), [&](const Local& local) { return local.name == name; });
    return found == locals.end() ? nullptr : &*found;
  }
  auto found = positions_.find(name);
  return found == positions_.end() ? nullptr : &locals[found->second];
}

void Scope::add(std::string_view name) {
  locals.push_back({name});
  if (locals.size() <= most_locals_to_scan) return;
  for (size_t position = positions_.size(); position < locals.size(); position++) {
    positions_.emplace(locals[position].name, position);
  }
}

Scope* Scope::at_depth(uint32_t depth) {
  Scope* scope = this;
  while (scope->shares_variables || depth-- > 0) scope = scope->parent;
  return scope;
}

Scope* Scope::declaring(std::string_view name) {
  Scope* scope = this;
  while (scope && !scope->find(name)) scope = scope->parent;
  return scope;
}

Scope* Scope::home() { return kind == FunctionKind::block ? parent->home() : this; }
Scope* Scope::outermost() { return parent ? parent->outermost() : this; }

const pm_parameters_node_t* written_parameters(Node parameters) {
  if (parameters.is(PM_BLOCK_PARAMETERS_NODE)) return parameters.as<pm_block_parameters_node_t>().parameters;
  return parameters.is(PM_PARAMETERS_NODE) ? &parameters.as<pm_parameters_node_t>() : nullptr;
}

static bool is_any_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

static bool is_string_eval(std::string_view name) {
  return name.ends_with("eval") && is_any_of(name, {"eval", "instance_eval", "class_eval", "module_eval"});
}

class Analyzer {
 public:
  Analyzer(Scopes& result, const Source& source, const CompileOptions& options)
      : result_(result), source_(source), options_(options), is_core_(options.mode == CompileOptions::Mode::core) {}

  void run(Node node) {
    for (size_t index = options_.scopes.size(); index-- > 0;) add_compiled_scope(options_.scopes[index]);
    const auto& program = node.as<pm_program_node_t>();
    bool is_eval = options_.mode == CompileOptions::Mode::eval;
    enter(node, is_eval ? FunctionKind::eval : FunctionKind::top, [&] {
      if (is_eval || options_.mode == CompileOptions::Mode::main_script) scope().flags |= FunctionImage::has_env;
      declare(program.locals);
      visit(program.statements);
    });
    for (Scope& each : result_.scopes_) {
      if (!each.is_compiled) place_locals(each);
    }
  }

 private:
  struct Position {
    Scope* scope = nullptr;
    Node loop = nullptr;     // What break and redo refer to: a while loop, or else the scope's own node.
    Node rescued = nullptr;  // What retry refers to.
  };

  [[nodiscard]] Scope& scope() const { return *position_.scope; }

  // Whatever this reads must be in key_of_options too.
  void add_compiled_scope(const EnclosingScope& enclosing) {
    auto name_at = [&](uint32_t index) { return shinku::text_of(enclosing.unit->names[index].text); };
    const FunctionImage& function = *enclosing.function;
    Scope& added = result_.scopes_.emplace_back();
    added.kind = function.kind;
    added.parent = std::exchange(position_.scope, &added);
    added.is_compiled = true;
    added.flags = FunctionImage::has_env;
    if (function.has(FunctionImage::core)) return;
    added.parameters = function.parameters;
    added.parameters.keywords = {};
    for (const KeywordImage& keyword : function.parameters.keywords) {
      added.keywords.push_back({name_at(keyword.name), keyword.required});
    }
    for (const LocalImage& local : function.locals) {
      added.add(name_at(local.name));
      added.locals.back().index = local.index;
      added.locals.back().in_env = true;
    }
  }

  template <class Body>
  void enter(Node node, FunctionKind kind, Body body) {
    Scope& entered = result_.scopes_.emplace_back();
    entered.kind = kind;
    if (kind == FunctionKind::block) scope().flags |= FunctionImage::has_env;
    if (kind == FunctionKind::block || kind == FunctionKind::eval) entered.parent = position_.scope;
    if (is_core_) entered.flags |= FunctionImage::core;
    result_.by_node_[node.get()] = &entered;
    Position outer = std::exchange(position_, {&entered, node});
    body();
    position_ = outer;
  }

  void place_locals(Scope& placed) const {
    placed.flags |= placed.home()->flags & FunctionImage::uses_special_variables;
    uint32_t parameter_count = placed.parameter_registers();
    placed.local_register_count = 1 + parameter_count;
    if (Local* block = placed.block_parameter()) {
      block->lazy_block = !block->assigned && !placed.has(FunctionImage::exposes_binding) &&
                          (placed.kind == FunctionKind::method || !block->captured);
    }
    for (size_t position = 0; position < placed.locals.size(); position++) {
      Local& local = placed.locals[position];
      // No Binding can see the core library's variables, so only those that its blocks name need to be shared.
      local.in_env = placed.has(FunctionImage::has_env) && (!is_core_ || (local.captured && !local.lazy_block));
      if (local.in_env) {
        local.index = placed.env_slot_count++;
      } else {
        local.index = position < parameter_count ? position + 1 : placed.local_register_count++;
      }
    }
  }

  // Declarations

  void declare(const pm_constant_id_list_t& names) {
    for (pm_constant_id_t id : std::span(names.ids, names.size)) {
      if (!scope().find(source_.name(id))) scope().add(source_.name(id));
    }
  }

  std::string_view declare_hidden(Scope& owner) {
    owner.add(result_.hidden_names_.emplace_back("%" + std::to_string(owner.locals.size())));
    return owner.locals.back().name;
  }

  void declare_parameter(std::string_view name) {
    scope().parameter_names.push_back(name);
    if (name.empty() || scope().find(name)) {
      declare_hidden(scope());
    } else {
      scope().add(name);
    }
  }

  template <class Parameter>
  void declare_parameter(Node node, std::string_view anonymous = {}) {
    pm_constant_id_t id = node.as<Parameter>().name;
    declare_parameter(id == PM_CONSTANT_ID_UNSET ? anonymous : source_.name(id));
  }

  uint16_t declare_required(const pm_node_list_t& list) {
    for (Node node : nodes_of(list)) {
      if (node.is(PM_REQUIRED_PARAMETER_NODE)) {
        declare_parameter<pm_required_parameter_node_t>(node);
      } else {
        declare_parameter({});
      }
    }
    return list.size;
  }

  void declare_written_parameters(const pm_parameters_node_t& list) {
    ParametersImage& shape = scope().parameters;
    bool forwards_all = Node(list.keyword_rest).is(PM_FORWARDING_PARAMETER_NODE);
    shape.required = declare_required(list.requireds);
    shape.optional = list.optionals.size;
    for (Node node : nodes_of(list.optionals)) declare_parameter<pm_optional_parameter_node_t>(node);
    if (Node(list.rest).is(PM_IMPLICIT_REST_NODE)) {
      shape.flags |= ParametersImage::trailing_comma;
    } else if (list.rest) {
      shape.flags |= ParametersImage::has_rest;
      declare_parameter<pm_rest_parameter_node_t>(list.rest, rest_name);
    }
    if (forwards_all) {
      shape.flags |= ParametersImage::forwards_all | ParametersImage::has_rest | ParametersImage::has_keyword_rest |
                     ParametersImage::has_block;
      for (std::string_view name : {rest_name, keyword_rest_name, block_name}) declare_parameter(name);
    }
    shape.post = declare_required(list.posts);
    for (Node node : nodes_of(list.keywords)) {
      bool required = node.is(PM_REQUIRED_KEYWORD_PARAMETER_NODE);
      if (required) {
        declare_parameter<pm_required_keyword_parameter_node_t>(node);
      } else {
        declare_parameter<pm_optional_keyword_parameter_node_t>(node);
      }
      scope().keywords.push_back({scope().parameter_names.back(), required});
    }
    if (Node(list.keyword_rest).is(PM_NO_KEYWORDS_PARAMETER_NODE)) shape.flags |= ParametersImage::refuses_keywords;
    if (Node(list.keyword_rest).is(PM_KEYWORD_REST_PARAMETER_NODE)) {
      shape.flags |= ParametersImage::has_keyword_rest;
      declare_parameter<pm_keyword_rest_parameter_node_t>(list.keyword_rest, keyword_rest_name);
    }
    if (list.block) {
      shape.flags |= ParametersImage::has_block;
      declare_parameter<pm_block_parameter_node_t>(list.block, block_name);
    }
    if (shape.has(ParametersImage::has_block)) scope().flags |= FunctionImage::uses_block;
  }

  void declare_parameters(Node node) {
    static constexpr std::string_view numbered = "_1_2_3_4_5_6_7_8_9";
    ParametersImage& shape = scope().parameters;
    if (const auto* list = written_parameters(node)) {
      declare_written_parameters(*list);
    } else if (node.is(PM_NUMBERED_PARAMETERS_NODE)) {
      shape.required = node.as<pm_numbered_parameters_node_t>().maximum;
      for (size_t index = 0; index < shape.required; index++) declare_parameter(numbered.substr(2 * index, 2));
    } else if (node.is(PM_IT_PARAMETERS_NODE)) {
      shape.required = 1;
      shape.flags |= ParametersImage::implicit_it;
      scope().parameter_names.emplace_back();
      scope().add(it_name);
    }
  }

  // The block of a `for` loop takes one hidden parameter for each target.
  void declare_loop_parameters(Node index) {
    ParametersImage& shape = scope().parameters;
    shape.required = 1;
    if (index.is(PM_MULTI_TARGET_NODE)) {
      const auto& targets = index.as<pm_multi_target_node_t>();
      shape.required = targets.lefts.size;
      shape.post = targets.rights.size;
      shape.flags = Node(targets.rest).is(PM_SPLAT_NODE) ? ParametersImage::has_rest : 0;
      if (shape.positional_registers() == 1 && shape.required == 1) shape.flags = ParametersImage::trailing_comma;
    }
    for (uint32_t left = shape.positional_registers(); left > 0; left--) declare_parameter({});
  }

  // Scopes

  template <class Function>
  void visit_function(Node node, FunctionKind kind) {
    const auto& function = node.as<Function>();
    enter(node, kind, [&] {
      scope().is_lambda = node.is(PM_LAMBDA_NODE);
      declare_parameters(function.parameters);
      declare(function.locals);
      visit(function.parameters);
      visit(function.body);
    });
  }

  template <class Body>
  void visit_body(Node node, FunctionKind kind) {
    enter(node, kind, [&] {
      declare(node.as<Body>().locals);
      visit(node.as<Body>().body);
    });
    if (result_.of(node).returns) note_return();
  }

  void visit_shared_block(Node node, Node index, Node statements) {
    enter(node, FunctionKind::block, [&] {
      scope().shares_variables = true;
      if (index) declare_loop_parameters(index);
      visit(index);
      visit(statements);
    });
  }

  // Facts

  // For this scope and those around it, up to its home.
  template <class Action>
  void for_each_enclosing(Action action) {
    for (Scope* each = &scope(); each && !each->is_compiled; each = each->parent) action(*each);
  }

  void flag_enclosing(uint16_t flags) {
    for_each_enclosing([&](Scope& each) { each.flags |= flags; });
  }

  void note_special_variables() {
    if (!is_core_) scope().home()->flags |= FunctionImage::uses_special_variables | FunctionImage::has_env;
  }

  void note_binding() {
    if (is_core_) return;
    flag_enclosing(FunctionImage::exposes_binding | FunctionImage::has_env | FunctionImage::catches_return);
    note_special_variables();
  }

  void note_return() {
    if (scope().kind == FunctionKind::singleton_class_body) scope().returns = true;
    for (Scope* each = &scope(); each->kind == FunctionKind::block && !each->is_lambda; each = each->parent) {
      each->parent->flags |= FunctionImage::catches_return;
    }
  }

  void note_use(Scope* owner, std::string_view name, bool assigns) {
    Local* local = owner ? owner->find(name) : nullptr;
    if (!local) return;
    local->assigned |= assigns;
    local->captured |= owner != &scope();
  }

  template <class Variable>
  void note_local(Node node, bool assigns) {
    note_use(scope().at_depth(node.as<Variable>().depth), source_.name(node.as<Variable>().name), assigns);
  }

  // Whether it is a chain of calls that starts with the variable, and has no operator that numbers have.
  bool steps_from(Node value, pm_constant_id_t name) const {
    while (value.is(PM_CALL_NODE)) {
      std::string_view called = source_.name(value.as<pm_call_node_t>().name);
      if (std::string_view("+-*/%&|^<>").find(called[0]) != std::string_view::npos) return false;
      value = value.as<pm_call_node_t>().receiver;
    }
    return value.is(PM_LOCAL_VARIABLE_READ_NODE) && value.as<pm_local_variable_read_node_t>().name == name;
  }

  template <class Variable>
  void note_write(Node node, Node value) {
    note_local<Variable>(node, true);
    const auto& variable = node.as<Variable>();
    Scope* owner = scope().at_depth(variable.depth);
    const Local* local = owner ? owner->find(source_.name(variable.name)) : nullptr;
    bool may_repeat = owner != &scope() || position_.loop.is(PM_WHILE_NODE) || position_.loop.is(PM_UNTIL_NODE);
    if (!local || !may_repeat || is_core_) return;
    bool is_parameter = local < owner->locals.data() + owner->parameter_registers();
    if (!is_parameter && !steps_from(value, variable.name)) return;
    owner->flags |= FunctionImage::walks_objects;
    scope().flags |= FunctionImage::walks_objects;
  }

  void note_hidden(std::string_view name) { note_use(scope().declaring(name), name, false); }

  template <class Variable>
  void note_ivar(Node node) {
    std::string_view name = source_.name(node.as<Variable>().name);
    for_each_enclosing([&](Scope& each) { each.assigned_ivars.push_back(name); });
  }

  template <class Variable>
  void note_global(Node node) {
    std::string_view name = source_.name(node.as<Variable>().name);
    // The long names are the aliases from the English library.
    if (special_aliases_.contains(name) || is_any_of(name, {"$~", "$_", "$LAST_MATCH_INFO", "$MATCH", "$PREMATCH",
                                                            "$POSTMATCH", "$LAST_PAREN_MATCH", "$LAST_READ_LINE"})) {
      note_special_variables();
    }
  }

  void note_global_alias(const pm_alias_global_variable_node_t& alias) {
    if (!Node(alias.new_name).is(PM_GLOBAL_VARIABLE_READ_NODE)) return;
    special_aliases_.insert(source_.name(Node(alias.new_name).as<pm_global_variable_read_node_t>().name));
  }

  void note_symbol(std::string_view name) {
    if (is_string_eval(name) || name == "binding" || name == "local_variables") note_binding();
    if (name == "last_match" || name == "global_variables") note_special_variables();
  }

  void note_call(const pm_call_node_t& call) {
    std::string_view name = source_.name(call.name);
    Node receiver = without_parentheses(call.receiver);
    if (call.arguments || !is_string_eval(name)) note_symbol(name);
    // It refuses a block that is a Proc already, so a block parameter must become one.
    if (name == "lambda" && !is_core_ && Node(call.block).is(PM_BLOCK_ARGUMENT_NODE)) note_binding();
    if (name == "print" && (!call.arguments || Node(call.arguments).has(PM_ARGUMENTS_NODE_FLAGS_CONTAINS_SPLAT))) {
      note_special_variables();
    }
    if (!receiver && is_any_of(name, {"chomp", "chop", "sub", "gsub"})) note_special_variables();
    if (name == "~" && (receiver.is(PM_REGULAR_EXPRESSION_NODE) || receiver.is(PM_CONSTANT_READ_NODE) ||
                        receiver.is(PM_INTERPOLATED_REGULAR_EXPRESSION_NODE))) {
      note_special_variables();
    }
    if (is_core_ && name == "block_given?") flag_enclosing(FunctionImage::uses_block);
    bool sends = !is_core_ && call.arguments && is_any_of(name, {"send", "__send__", "public_send"});
    // A computed name may be that of an eval, which may return.
    if (sends && scope().kind == FunctionKind::block && !Node(call.arguments->arguments.nodes[0]).is(PM_SYMBOL_NODE)) {
      note_return();
    }
  }

  void note_implicit_super() {
    Scope* method = scope().outermost();
    for (uint32_t position = 0; position < method->parameter_registers(); position++) {
      note_use(method, method->locals[position].name, false);
    }
  }

  void note_flip_flop(Node node) {
    std::string_view name = declare_hidden(*scope().home());
    note_special_variables();  // Its state is shared as they are.
    result_.flip_flops_[node.get()] = name;
    note_use(scope().home(), name, true);
  }

  // The walk

  void visit_children(Node node) {
    visit_descendants(node, [this](Node child) {
      visit(child);
      return false;
    });
  }

  void visit_within(Node& target, Node construct, Node node) {
    Node outer = std::exchange(target, construct);
    visit(node);
    target = outer;
  }

  void visit(Node node) {
    if (!node) return;
    result_.too_deep_ |= is_out_of_stack(options_);
    if (result_.too_deep_ || visit_structure(node)) return;
    note(node);
    visit_children(node);
  }

  // True if the node is one whose children differ in their surroundings.
  bool visit_structure(Node node) {
    switch (node.type()) {
      case PM_DEF_NODE:
        visit(node.as<pm_def_node_t>().receiver);
        visit_function<pm_def_node_t>(node, FunctionKind::method);
        return true;
      case PM_BLOCK_NODE: visit_function<pm_block_node_t>(node, FunctionKind::block); return true;
      case PM_LAMBDA_NODE: visit_function<pm_lambda_node_t>(node, FunctionKind::block); return true;
      case PM_CLASS_NODE:
        visit(node.as<pm_class_node_t>().constant_path);
        visit(node.as<pm_class_node_t>().superclass);
        visit_body<pm_class_node_t>(node, FunctionKind::class_body);
        return true;
      case PM_MODULE_NODE:
        visit(node.as<pm_module_node_t>().constant_path);
        visit_body<pm_module_node_t>(node, FunctionKind::module_body);
        return true;
      case PM_SINGLETON_CLASS_NODE:
        visit(node.as<pm_singleton_class_node_t>().expression);
        visit_body<pm_singleton_class_node_t>(node, FunctionKind::singleton_class_body);
        return true;
      case PM_FOR_NODE:
        visit(node.as<pm_for_node_t>().collection);
        visit_shared_block(node, node.as<pm_for_node_t>().index, node.as<pm_for_node_t>().statements);
        return true;
      case PM_POST_EXECUTION_NODE:
        visit_shared_block(node, nullptr, node.as<pm_post_execution_node_t>().statements);
        return true;
      case PM_WHILE_NODE:
      case PM_UNTIL_NODE: {
        Node outer = std::exchange(position_.loop, node);
        visit_children(node);
        position_.loop = outer;
        return true;
      }
      case PM_BEGIN_NODE: {
        const auto& begin = node.as<pm_begin_node_t>();
        visit(begin.statements);
        visit_within(position_.rescued, node, begin.rescue_clause);
        visit(begin.else_clause);
        visit(begin.ensure_clause);
        return true;
      }
      case PM_RESCUE_MODIFIER_NODE:
        visit(node.as<pm_rescue_modifier_node_t>().expression);
        visit_within(position_.rescued, node, node.as<pm_rescue_modifier_node_t>().rescue_expression);
        return true;
      default: return false;
    }
  }

  void note(Node node) {
    switch (node.type()) {
      case PM_LOCAL_VARIABLE_READ_NODE: return note_local<pm_local_variable_read_node_t>(node, false);
      case PM_LOCAL_VARIABLE_WRITE_NODE:
        return note_write<pm_local_variable_write_node_t>(node, node.as<pm_local_variable_write_node_t>().value);
      case PM_LOCAL_VARIABLE_TARGET_NODE: return note_write<pm_local_variable_target_node_t>(node, nullptr);
      case PM_LOCAL_VARIABLE_AND_WRITE_NODE: return note_local<pm_local_variable_and_write_node_t>(node, true);
      case PM_LOCAL_VARIABLE_OR_WRITE_NODE: return note_local<pm_local_variable_or_write_node_t>(node, true);
      case PM_LOCAL_VARIABLE_OPERATOR_WRITE_NODE:
        return note_local<pm_local_variable_operator_write_node_t>(node, true);
      case PM_IT_LOCAL_VARIABLE_READ_NODE: return note_hidden(it_name);
      case PM_SPLAT_NODE: return node.as<pm_splat_node_t>().expression ? void() : note_hidden(rest_name);
      case PM_ASSOC_SPLAT_NODE: return node.as<pm_assoc_splat_node_t>().value ? void() : note_hidden(keyword_rest_name);
      case PM_BLOCK_ARGUMENT_NODE:
        return node.as<pm_block_argument_node_t>().expression ? void() : note_hidden(block_name);
      case PM_FORWARDING_ARGUMENTS_NODE:
        for (std::string_view name : {rest_name, keyword_rest_name, block_name}) note_hidden(name);
        return;

      case PM_INSTANCE_VARIABLE_WRITE_NODE: return note_ivar<pm_instance_variable_write_node_t>(node);
      case PM_INSTANCE_VARIABLE_TARGET_NODE: return note_ivar<pm_instance_variable_target_node_t>(node);
      case PM_INSTANCE_VARIABLE_AND_WRITE_NODE: return note_ivar<pm_instance_variable_and_write_node_t>(node);
      case PM_INSTANCE_VARIABLE_OR_WRITE_NODE: return note_ivar<pm_instance_variable_or_write_node_t>(node);
      case PM_INSTANCE_VARIABLE_OPERATOR_WRITE_NODE: return note_ivar<pm_instance_variable_operator_write_node_t>(node);

      case PM_GLOBAL_VARIABLE_READ_NODE: return note_global<pm_global_variable_read_node_t>(node);
      case PM_GLOBAL_VARIABLE_WRITE_NODE: return note_global<pm_global_variable_write_node_t>(node);
      case PM_GLOBAL_VARIABLE_TARGET_NODE: return note_global<pm_global_variable_target_node_t>(node);
      case PM_GLOBAL_VARIABLE_AND_WRITE_NODE: return note_global<pm_global_variable_and_write_node_t>(node);
      case PM_GLOBAL_VARIABLE_OR_WRITE_NODE: return note_global<pm_global_variable_or_write_node_t>(node);
      case PM_GLOBAL_VARIABLE_OPERATOR_WRITE_NODE: return note_global<pm_global_variable_operator_write_node_t>(node);
      case PM_ALIAS_GLOBAL_VARIABLE_NODE: return note_global_alias(node.as<pm_alias_global_variable_node_t>());
      case PM_BACK_REFERENCE_READ_NODE:
      case PM_NUMBERED_REFERENCE_READ_NODE:
      case PM_MATCH_WRITE_NODE:
      case PM_MATCH_LAST_LINE_NODE:
      case PM_INTERPOLATED_MATCH_LAST_LINE_NODE: return note_special_variables();

      case PM_CALL_NODE: return note_call(node.as<pm_call_node_t>());
      case PM_SYMBOL_NODE: return note_symbol(text_of(node.as<pm_symbol_node_t>().unescaped));
      case PM_FORWARDING_SUPER_NODE:
        note_implicit_super();
        return node.as<pm_forwarding_super_node_t>().block ? void() : flag_enclosing(FunctionImage::uses_block);
      case PM_SUPER_NODE: return node.as<pm_super_node_t>().block ? void() : flag_enclosing(FunctionImage::uses_block);
      case PM_YIELD_NODE: return flag_enclosing(FunctionImage::uses_block);

      case PM_RETURN_NODE: return note_return();
      case PM_BREAK_NODE:
        scope().breaks |= !position_.loop.is(PM_WHILE_NODE) && !position_.loop.is(PM_UNTIL_NODE) && !scope().is_lambda;
        return;
      case PM_REDO_NODE: result_.restarted_.insert(position_.loop.get()); return;
      case PM_RETRY_NODE: result_.restarted_.insert(position_.rescued.get()); return;
      case PM_FLIP_FLOP_NODE: return note_flip_flop(node);
      default: return;
    }
  }

  Scopes& result_;
  const Source& source_;
  const CompileOptions& options_;
  const bool is_core_;
  Position position_;
  std::unordered_set<std::string_view> special_aliases_;  // Globals that this file makes aliases of any other.
};

Scopes::Scopes(const Source& source, const CompileOptions& options, Node program) {
  Analyzer(*this, source, options).run(program);
}

}  // namespace shinku::compiler
