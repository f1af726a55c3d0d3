# frozen_string_literal: true

require "mkmf"

have_func("rb_ary_push")
have_func("rb_no_such_function")
have_header("no_such_header.h")
have_struct_member("struct timeval", "tv_usec", "sys/time.h")
check_sizeof("int")
# Without frame pointers, as most libraries are.
append_cflags("-fomit-frame-pointer")
create_header
create_makefile("sample")
