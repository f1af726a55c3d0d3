# frozen_string_literal: true

require "mkmf"

have_func("rb_ary_push")
have_func("rb_no_such_function")
have_header("no_such_header.h")
have_struct_member("struct timeval", "tv_usec", "sys/time.h")
check_sizeof("int")
links = %w[puts no_such].map { try_link("int #{it}(const char*);\n#{MAIN_DOES_NOTHING(it)}") }
scalars = [scalar_type?("int"), scalar_type?("struct timeval"), scalar_ptr_type?("int *"), scalar_ptr_type?("int")]
abort "mkmf gave a wrong answer" unless links + scalars == [true, false] * 3
TRY_LINK.sub!("$(CC)", "$(CXX)")
abort "mkmf ignored TRY_LINK" unless try_link("int main() { delete new int; }")
TRY_LINK.sub!("$(CXX)", "$(CC)")
abort "ruby.h has no events" unless have_const("RUBY_EVENT_LINE")
# Without frame pointers, as most libraries are.
append_cflags("-fomit-frame-pointer")
LINK_SO << "\ntest -s $@"
create_header
create_makefile("sample")
