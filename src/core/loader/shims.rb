# frozen_string_literal: true

# No gem is edited. Where one needs more than CRuby's name (see engine_name.cpp), a file of lib/shims/ adjusts it.

# The shim that runs after the file, which is known by the last two parts of its path.
def Primitive.shim_for(path)
  case path.byteslice((path.byterindex("/", path.byterindex("/") - 1) || -1) + 1, path.bytesize)
  when "stdlib/bundler.rb" then "shinku/packed/bundler" if Primitive.packed?
  when "stdlib/rubygems.rb" then "shinku/packed/rubygems" if Primitive.packed?
  when "lib/stackprof.rb" then "shims/stackprof"
  when "middleware/exception_wrapper.rb" then "shims/exception_wrapper" if path.include?("/action_dispatch/")
  end
end

def Primitive.run_required_file(path, real_path)
  # It cannot work without RubyVM, and test-unit does without it after this error.
  Primitive.raise_load_error("power_assert needs CRuby's RubyVM", nil) if path.end_with?("/lib/power_assert.rb")
  Primitive.run_file(path, real_path, nil)
  shim = Primitive.shim_for(path.b)
  Primitive.require(shim) if shim
end

# Whether it is the main file of a gem that reaches into CRuby, and that Shinku has built in.
def Primitive.superseded?(path)
  return false unless path.end_with?("/lib/strscan.rb", "/lib/stringio.rb", "/lib/error_highlight.rb")

  File.basename(File.dirname(path, 2)).start_with?("#{File.basename(path, ".rb")}-")
end
