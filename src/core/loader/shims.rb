# frozen_string_literal: true

# No gem is edited. Where one cannot run as it does on CRuby, a file of lib/shims/ adjusts it, and says why.

# By the name of the file that it follows: the gem, its versions, that file in the gem, and the shim.
def Primitive.shim_row(name)
  case name
  when "stackprof.rb" then ["stackprof", ">= 0.2.22", "lib/stackprof.rb", "shims/stackprof"]
  when "exception_wrapper.rb"
    ["actionpack", ">= 7.1", "lib/action_dispatch/middleware/exception_wrapper.rb", "shims/exception_wrapper"]
  end
end

def Primitive.shim_for(path)
  name = File.basename(path)
  if Primitive.packed? && path == "#{Primitive.installation_folder}/lib/stdlib/#{name}"
    return "shinku/packed/#{name}" if %w[bundler.rb rubygems.rb].include?(name)
  end
  gem, versions, file, shim = Primitive.shim_row(name)
  spec = Gem.loaded_specs[gem] if gem && !Primitive.rubygems_is_pending? && defined?(Gem.loaded_specs)
  return unless spec && Gem::Requirement.new(versions).satisfied_by?(spec.version)

  shim if File.identical?(path, File.join(spec.full_gem_path, file))
end

def Primitive.run_required_file(path, real_path)
  Primitive.load_source(path, real_path)
  shim = Primitive.shim_for(path)
  Primitive.require(shim) if shim
end

# Whether it is the main file of a gem that reaches into CRuby, and that Shinku has built in.
def Primitive.superseded?(path)
  return false unless path.end_with?("/lib/strscan.rb", "/lib/stringio.rb", "/lib/error_highlight.rb")

  File.basename(File.dirname(path, 2)).start_with?("#{File.basename(path, ".rb")}-")
end
