// Arrays as sets, by eql?. Short ones are searched, with no call to `hash`; longer ones go through a Hash.
#include "core/array/array.h"
#include "core/array/table_room.h"
#include "runtime/values/hash.h"
#include "runtime/values/hash_key.h"
#include "runtime/values/string.h"

namespace shinku {
namespace {

constexpr size_t longest_searched = 16;

Hash* new_table_for(size_t count) { return new_hash(std::min(count, most_keys_taken_on_trust)); }

class Members {
 public:
  // `uses` is about how often it will be asked.
  static Result<Members> of(Array* array, size_t uses) {
    Members members;
    members.array_ = array;
    if (array->size() <= longest_searched || uses <= 2) return members;
    members.table_ = new_table_for(array->size());
    for (size_t index = 0; index < array->size(); index++) {
      reserve_for_elements(members.table_, index, array->size());
      TRY(members.table_->add_uncopied(array->at(index)));
    }
    return members;
  }

  [[nodiscard]] Result<bool> include(Value element) const {
    if (table_) return !TRY(table_->find(element)).is_undefined();
    if (is_plain_string(element)) return includes_string(element.as<String>());
    for (size_t index = 0; index < array_->size(); index++) {
      if (TRY(values_eql(element, array_->at(index)))) return true;
    }
    return false;
  }

 private:
  [[nodiscard]] bool includes_string(String* string) const {
    return std::ranges::any_of(array_->elements(), [string, size = string->size()](Value each) {
      auto* other = each.try_as<String>();
      return other && other->size() == size && strings_equal(string, other);
    });
  }

  Array* array_ = nullptr;
  Hash* table_ = nullptr;
};

// Collects elements, each only once.
class Distinct {
 public:
  Distinct(size_t most, size_t most_searched)
      : table_(most > most_searched ? new_table_for(most) : nullptr), result_(table_ ? nullptr : new_array()) {}

  Status add(Value element) {
    if (table_) {
      TRY(table_->add_uncopied(element));
    } else if (element.is_symbol() || element.is_fixnum()) {
      if (std::ranges::count(result_->elements(), element) == 0) result_->push(element);
    } else if (!TRY(TRY(Members::of(result_, 1)).include(element))) {
      result_->push(element);
    }
    return success;
  }
  Status add_all(Array* array) {
    for (size_t index = 0; index < array->size(); index++) {
      Value element = array->at(index);
      if (!element.is_cell() && index > 0 && element == array->at(index - 1)) continue;
      if (table_) reserve_for_elements(table_, index, array->size());
      TRY(add(element));
    }
    return success;
  }
  [[nodiscard]] Array* result() const { return table_ ? table_->column(&Hash::Pair::key) : result_; }

 private:
  Hash* table_;
  Array* result_;
};

Value minus(Array* self, ToAry other) {
  Members members = TRY(Members::of(other, self->size()));
  Array* result = new_array();
  for (size_t index = 0; index < self->size(); index++) {
    Value element = self->at(index);
    if (!TRY(members.include(element))) result->push(element);
  }
  return result;
}

Value intersect(Array* self, ToAry other) {
  Members members = TRY(Members::of(other, self->size()));
  Distinct distinct(std::min(self->size(), other->size()), longest_searched);
  for (size_t index = 0; index < self->size(); index++) {
    Value element = self->at(index);
    if (TRY(members.include(element))) TRY(distinct.add(element));
  }
  return distinct.result();
}

Value intersects(Array* self, ToAry other) {
  Members members = TRY(Members::of(other, self->size()));
  for (size_t index = 0; index < self->size(); index++) {
    if (TRY(members.include(self->at(index)))) return Value::boolean(true);
  }
  return Value::boolean(false);
}

template <auto Operation>
Value with_each(Array* self, Rest others) {
  Array* result = others.empty() ? new_array(self->elements()) : self;
  for (Value other : others) result = TRY(Operation(result, {{TRY(coerce_to_array(other))}})).template as<Array>();
  return result;
}

Value union_of(Array* self, Rest others) {
  Array* all = new_array(self->elements());
  for (Value other : others) all->append(TRY(coerce_to_array(other))->elements());
  Distinct distinct(all->size(), longest_searched);
  TRY(distinct.add_all(all));
  return distinct.result();
}

Value unite(Array* self, Value other) { return union_of(self, {{&other, 1}}); }

Value array_uniq(Array* self) {
  // With no `hash` to call, a short one may be searched.
  auto is_only_itself = [](Value each) { return each.is_symbol() || each.is_fixnum(); };
  bool is_searched = self->size() <= longest_searched && std::ranges::all_of(self->elements(), is_only_itself);
  Distinct distinct(self->size(), is_searched ? longest_searched : 1);
  TRY(distinct.add_all(self));
  return distinct.result();
}

Value array_uniq_in_place(Mutable<Array> self) {
  auto* distinct = TRY(array_uniq(self)).as<Array>();
  if (distinct->size() == self->size()) return Value::nil();
  TRY(check_mutable(self.value()));
  self->splice(0, SIZE_MAX, distinct->elements());
  return self.value();
}

}  // namespace

BUILTINS {
  Module* array = classes.array;
  define_method(array, "-", minus);
  define_method(array, "&", intersect);
  define_method(array, "|", unite);
  define_method(array, "difference", with_each<minus>);
  define_method(array, "intersection", with_each<intersect>);
  define_method(array, "union", union_of);
  define_method(array, "intersect?", intersects);
  define_primitive("array_uniq", array_uniq);
  define_primitive("array_uniq_in_place", array_uniq_in_place);
}

}  // namespace shinku
