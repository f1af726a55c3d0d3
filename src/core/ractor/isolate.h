// Cutting a block off from the variables around it, so that another Ractor can run it.
//
// The block gets a copy of its chain of Envs, flagged shareable, which holds nothing but the values that it may read.
#pragma once

#include "runtime/calls/block.h"

namespace shinku {

// In place. It raises unless its self and the variables that it reads are shareable and never change.
Status make_proc_shareable(Proc* proc);

// Raises SyntaxError if the code of an eval, whose enclosing Env is this one, names a variable that was cut off.
Status check_eval_isolation(Function* function, Env* outer);

}  // namespace shinku
