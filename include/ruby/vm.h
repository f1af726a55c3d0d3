/* The end of the process. */
#pragma once
#define RUBY_VM_H 1

#include "ruby/api/types.h"

SHINKU_API_BEGIN

typedef struct rb_vm_struct ruby_vm_t;
void ruby_vm_at_exit(void (*function)(ruby_vm_t* vm));

SHINKU_API_END
