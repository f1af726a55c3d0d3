# frozen_string_literal: true

# Finding and loading files. A feature is a name as `require` takes it; $LOADED_FEATURES holds the paths.
# A compiled x.rbc is the same feature as x.rb, and the tables here know it by that name.
module Kernel
  module_function

  def require(feature) = Primitive.require(Primitive.path(feature))

  def require_relative(feature)
    base = Primitive.calling_file
    Primitive.raise_load_error("cannot infer basepath", nil) if !base || base.start_with?("(eval at ")
    Primitive.require(File.absolute_path(Primitive.path(feature), File.dirname(base)))
  end

  def load(name, wrap = false)
    name = Primitive.path(name)
    path = Primitive.find_file(name)
    path = name if (!path || name.start_with?("./", "../")) && Primitive.loadable?(name)
    Primitive.raise_load_error("cannot load such file -- #{name}", name) unless path
    wrap = Module.new if wrap && (!Primitive.kind_of?(wrap, Module) || Primitive.kind_of?(wrap, Class))
    real_path = Primitive.real_path(path)
    wrap ? Primitive.run_file(path, real_path, wrap) : Primitive.load_source(path, real_path)
    true
  end
end

def $LOAD_PATH.resolve_feature_path(feature)
  path = Primitive.find_feature(Primitive.path(feature))
  [path.end_with?(".rb", ".rbc") ? :rb : :so, path] if path
end

def Primitive.set_up_load_path(folders, bundle)
  $LOAD_PATH.concat(folders)
  extra = Primitive.getenv("RUBYLIB") if !Primitive.packed? || Primitive.started_as_ruby?
  $LOAD_PATH.concat(extra.split(":") - [""]) if extra
  $LOAD_PATH.concat(bundle)
  prefix = Primitive.installation_folder
  places = Primitive.packed? ? [] : %w[site_ruby vendor_ruby]
  [*places.flat_map { ["#{it}/4.0.0", "#{it}/4.0.0/#{RUBY_PLATFORM}", it] }, "shinku", "stdlib"].each do |place|
    folder = "#{prefix}/lib/#{place}"
    $LOAD_PATH << Primitive.set_ivar(folder, :@gem_prelude_index, folder) # RubyGems puts gems before these.
  end
  Object.autoload(:RbConfig, "rbconfig")
  Object.autoload(:Monitor, "monitor")
  Object.autoload(:Shinku, "shinku")
  Object.autoload(:RubyVM, "shinku/ruby_vm.so")
  Pathname.autoload(:SEPARATOR_PAT, "pathname.rb") # So that no Regexp is compiled at start.
  # What used to be libraries and is now in the core.
  $LOADED_FEATURES.push("enumerator.so", "thread.rb", "fiber.so", "rational.so", "complex.so", "pathname.so",
                        "ruby2_keywords.rb", "set.rb")
end

def Primitive.raise_load_error(message, feature)
  error = LoadError.new(message)
  Primitive.set_ivar(error, :path, feature)
  Kernel.raise error
end

def Primitive.real_path(path)
  real = Primitive.resolve_path(path)
  Primitive.fixnum?(real) ? path : real
end

def Primitive.explicit_path?(name) = name.start_with?("/", "./", "../", "~")

def Primitive.source_name(path) = path.end_with?(".rbc") ? path.delete_suffix("c") : path

# The first folder that has either name wins.
def Primitive.find_file(name, compiled = nil)
  if Primitive.explicit_path?(name)
    path = File.expand_path(name)
    return Primitive.loadable?(path) ? path : compiled && Primitive.find_file(compiled)
  end
  folders = Primitive.expanded_load_path
  index = -1
  while (index = Primitive.next_folder_for(name, folders, index + 1))
    folder = folders[index]
    return File.expand_path(name, folder) if Primitive.loadable?("#{folder}/#{name}")
    return File.expand_path(compiled, folder) if compiled && Primitive.loadable?("#{folder}/#{compiled}")
  end
end

# The names that the feature may have: as Ruby, and as an extension. Either may be nil.
def Primitive.feature_names(feature)
  return [Primitive.source_name(feature), nil] if feature.end_with?(".rb", ".rbc")

  ["#{feature}.rb", "#{feature.delete_suffix(".so").delete_suffix(".o")}.so"]
end

# A built-in extension has its bare name for a path.
def Primitive.find_feature(feature)
  ruby, extension = Primitive.feature_names(feature)
  path = feature.end_with?(".rbc") ? Primitive.find_file(feature) : Primitive.find_file(ruby, "#{ruby}c")
  path && Primitive.shim_for(path) != :built_in ? path : extension && Primitive.find_extension(extension)
end

# Ours win over a gem's, except that each version of Prism's Ruby needs its own parser.
def Primitive.find_extension(name)
  return Primitive.find_file(name) unless Primitive.built_in?(name)

  (Primitive.find_file(name) if name == "prism/prism.so") || name
end

def Primitive.built_in?(name) = Primitive.extension?(name.delete_suffix(".so"))

# Maps the last part of each loaded path to those paths, and each real path to true. Programs may edit the Array.
def Primitive.feature_index
  source, index = Primitive.get_ivar(Kernel, :feature_index)
  return index if source == $LOADED_FEATURES

  index = {}
  source = $LOADED_FEATURES.dup
  source.each { |path| Primitive.index_feature(index, Primitive.path(path)) }
  Primitive.set_ivar(Kernel, :feature_index, [source, index])
  index
end

def Primitive.index_feature(index, path)
  name = Primitive.source_name(path)
  (index[File.basename(name).b] ||= []) << name
  real_path = Primitive.table_of(Kernel, :real_features)[path]
  index[real_path] = true if real_path
end

def Primitive.add_feature(path, real_path)
  Primitive.raise(RuntimeError, "$LOADED_FEATURES is frozen; cannot append feature") if $LOADED_FEATURES.frozen?
  Primitive.take_lock
  Primitive.feature_index
  source, index = Primitive.get_ivar(Kernel, :feature_index)
  Primitive.table_of(Kernel, :real_features)[path.freeze] = real_path if real_path.start_with?("/")
  Primitive.index_feature(index, path)
  $LOADED_FEATURES << path
  source << path
end

def Primitive.names_any?(name, paths)
  return false if !paths || paths.empty?
  return true if paths.include?(name)
  return paths.include?(File.expand_path(name)) if Primitive.explicit_path?(name)

  ending = "/#{name}"
  paths.any? { |path| path.end_with?(ending) && Primitive.expanded_load_path.include?(path.delete_suffix(ending)) }
end

def Primitive.loaded?(name) = name && Primitive.names_any?(name, Primitive.feature_index[File.basename(name).b])

# Whether requiring it here and now would do nothing.
def Primitive.feature_provided?(feature)
  Primitive.feature_names(feature).any? { |name| Primitive.loaded?(name) } ||
    Primitive.feature_being_loaded?(feature, Primitive.current_thread)
end

def Primitive.feature_being_loaded?(feature, loader)
  paths = Primitive.paths_being_loaded(loader)
  Primitive.feature_names(feature).any? { |name| name && Primitive.names_any?(name, paths) }
end

# CRuby loads its encodings and their conversions from such libraries.
def Primitive.encoding_library?(feature)
  return false unless feature.start_with?("enc/")

  name = feature.delete_prefix("enc/").delete_suffix(".so")
  return true if name.start_with?("trans/") || name == "encdb"

  Encoding.name_list.any? { |known| known.downcase.tr("-", "_") == name }
end

def Primitive.require(feature)
  return Primitive.as_main_ractor { Primitive.require(feature) } if Primitive.other_ractor

  ruby, extension = Primitive.feature_names(feature)
  return false if Primitive.loaded?(ruby) || (Primitive.loaded?(extension) && !Primitive.find_file(ruby, "#{ruby}c"))

  unless (path = Primitive.find_feature_or_gem(feature))
    return false if Primitive.loaded?(feature) || Primitive.encoding_library?(feature)

    Primitive.explain_missing_feature(feature)
    Primitive.raise_load_error("cannot load such file -- #{feature}", feature)
  end
  real_path = path.start_with?("/") ? Primitive.real_path(path) : path
  name = Primitive.source_name(path)
  Primitive.while_loading(name) do
    next false if Primitive.loaded?(name) || Primitive.feature_index[real_path] == true

    path.end_with?(".rb", ".rbc") ? Primitive.run_required_file(path, real_path) : Primitive.load_native(path)
    Primitive.add_feature(path, real_path)
    true
  end
end

# A program may supply a file's code, as Bootsnap does.
def Primitive.load_source(path, real_path)
  return Primitive.run_file(path, real_path, nil) if path.end_with?(".rbc")

  Primitive.keep_script_lines(path, real_path) if Object.const_defined?(:SCRIPT_LINES__)
  sequences = Primitive.get_ivar(Kernel, :instruction_sequences)
  supplied = sequences.load_iseq(path) if sequences.respond_to?(:load_iseq)
  supplied ? Primitive.run_sequence(supplied, true) : Primitive.run_file(path, real_path, nil)
end

def Primitive.keep_script_lines(path, real_path)
  return unless Primitive.kind_of?(SCRIPT_LINES__, Hash)

  source = File.binread(real_path)
  name = source[/\A(?:#!.*\n)?\s*#.*?coding\s*[:=]\s*([\w.-]+)/, 1]
  encoding = Encoding.list.find { |known| name && known.names.any? { |each| each.casecmp?(name) } }
  SCRIPT_LINES__[path] = source.force_encoding(encoding || Encoding::UTF_8).lines
end

def Primitive.load_native(path)
  Primitive.built_in?(path) ? Primitive.load_extension(path.delete_suffix(".so")) : Primitive.load_shared_object(path)
end
