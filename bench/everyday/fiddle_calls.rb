require "fiddle"; require "fiddle/import"
N = 100000
module C; extend Fiddle::Importer; dlload "libc.so.6", "libm.so.6"; extern "size_t strlen(char*)"; extern "double cos(double)"; extern "int abs(int)"; Pair = struct(["int a", "double b"]); end
pair = C::Pair.malloc(Fiddle::RUBY_FREE)
p N.times.sum { |i| pair.a = i; C.strlen("item #{i}") + C.cos(i).round + C.abs(-pair.a) }
