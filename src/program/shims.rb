# frozen_string_literal: true

# No gem is edited. Where one cannot run as it does on CRuby, a file of lib/shims/ adjusts it, and says why.

# By the name of the file that it follows: the gem, its versions, that file in the gem, and the shim. :built_in stands
# for gems that reach into CRuby's parser or its Strings, and whose place Shinku's own library takes.
def Primitive.shim_row(name)
  case name
  when "stackprof.rb" then ["stackprof", ">= 0.2.22", "lib/stackprof.rb", "shims/stackprof"]
  when "exception_wrapper.rb"
    ["actionpack", ">= 7.1", "lib/action_dispatch/middleware/exception_wrapper.rb", "shims/exception_wrapper"]
  when "strscan.rb", "stringio.rb", "error_highlight.rb"
    [name.delete_suffix(".rb"), ">= 0", "lib/#{name}", :built_in]
  end
end

def Primitive.shim_for(path)
  name = File.basename(path)
  if Primitive.packed? && path == "#{Primitive.installation_folder}/lib/stdlib/#{name}"
    return "shinku/packed/#{name}" if %w[bundler.rb rubygems.rb].include?(name)
  end
  return "shinku/packed/bootsnap" if Primitive.packed? && name == "bootsnap.rb" && defined?(Bootsnap.setup)
  return "shims/bundle_exec" if name == "exec.rb" && path.end_with?("/bundler/cli/exec.rb")
  return "shinku/hmac" if name == "hmac.rb" && path.end_with?("/openssl/hmac.rb")

  gem, versions, file, shim = Primitive.shim_row(name)
  shim if gem && Primitive.file_of_gem?(path, gem, versions, file)
end

# Without RubyGems, as in a pack or a standalone bundle, only a gem's folder tells its name.
def Primitive.file_of_gem?(path, gem, versions, file)
  spec = Gem.loaded_specs[gem] if !Primitive.rubygems_is_pending? && defined?(Gem.loaded_specs)
  return versions == ">= 0" && File.basename(path.delete_suffix(file)).match?(/\A#{gem}-\d/) unless spec

  Gem::Requirement.new(versions).satisfied_by?(spec.version) &&
    File.identical?(path, File.join(spec.full_gem_path, file))
end

def Primitive.run_required_file(path, real_path)
  Primitive.load_source(path, real_path)
  shim = Primitive.shim_for(path)
  Primitive.require(shim) if Primitive.kind_of?(shim, String)
end
