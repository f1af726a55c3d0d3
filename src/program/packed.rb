# frozen_string_literal: true

# Starting a program that --pack has made. It takes no options, and nothing of the machine's own Ruby.

def Primitive.run_packed_program(arguments, options)
  root = Primitive.installation_folder
  main, *options[:load_path] = Primitive.read_script_file("#{root}/start").force_encoding(Encoding::UTF_8).split("\0")
  options[:features]["cache"] = false
  source = Primitive.read_script(main, options).force_encoding(Encoding::UTF_8)
  Primitive.apply_options(options)
  Primitive.set_ivar(Kernel, :has_other_default_gems, false)
  Object.autoload(:Bundler, "bundler")
  $LOADED_FEATURES << "bundler/setup.rb"
  ARGV.replace(arguments)
  Primitive.set_ivar(Process, :argv0, $0.freeze)
  Primitive.initialize_global(:$0, main)
  Primitive.require_libraries(options)
  Primitive.run_script(source, main, options)
end
