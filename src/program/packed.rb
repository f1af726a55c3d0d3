# frozen_string_literal: true

# Starting a program that --pack has made. It takes no options, and nothing of the machine's own Ruby.

def Primitive.run_packed_program(arguments, options)
  main, folder = Primitive.prepare_pack(options)
  source = Primitive.read_script(main, options).force_encoding(Encoding::UTF_8)
  Primitive.apply_options(options)
  ARGV.replace(arguments)
  executable = folder.empty? || !$0.include?("/") ? $0 : File.absolute_path($0)
  Primitive.posix_chdir(folder) unless folder.empty?
  Primitive.set_ivar(Process, :argv0, executable.freeze)
  Primitive.initialize_global(:$0, main)
  Primitive.require_libraries(options)
  Primitive.run_script(source, main, options)
end

# Returns the main script, and the packed folder that it starts in, if any.
def Primitive.prepare_pack(options)
  start = Primitive.read_script_file("#{Primitive.installation_folder}/start").force_encoding(Encoding::UTF_8)
  main, folder, *options[:bundle_path] = start.split("\0", -1)
  options[:features]["cache"] = false
  Primitive.add_packed_native_code("#{Primitive.installation_folder}/native")
  Primitive.set_ivar(Kernel, :has_other_default_gems, false)
  Object.autoload(:Bundler, "bundler")
  $LOADED_FEATURES << "bundler/setup.rb"
  ignored = Primitive.started_as_ruby? ? [] : %w[RUBYOPT RUBYLIB]
  Primitive.set_ivar(Process, :ignored_variables, ignored.to_h { |name| [name, Primitive.getenv(name)&.b] })
  real = Primitive.resolve_path(".")
  Primitive.set_working_folder(real) unless Primitive.fixnum?(real)
  [main, folder]
end

# For RbConfig.ruby, which goes on as any Ruby does. It sees the files as the program that started it does.
def Primitive.prepare_packed_ruby(options)
  Primitive.prepare_pack(options)
  current = Primitive.working_folder
  working, folder = %w[SHINKU_WORKING_FOLDER SHINKU_PACKED_FOLDER].map { |name| ENV.delete(name) }
  Primitive.set_working_folder(working) if working
  stand_in = folder && Primitive.stand_in_folder(folder)
  # A shell may have moved on in between.
  Primitive.posix_chdir(folder) if stand_in && (File.identical?(stand_in, current) || current.end_with?("/fdinfo"))
end
