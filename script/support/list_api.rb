# frozen_string_literal: true

# Prints what the running Ruby offers once it has required the arguments, as lines of a group, a tab and a name.
ARGV.each { require _1 }

list = ->(group, names) { names.each { puts "#{group}\t#{_1}" } }

# Private methods count where programs call them: as functions, and in the body of a class.
methods_of = lambda do |mod, universal|
  next mod.instance_methods + mod.private_instance_methods if [Object, Class, singleton_class].include?(mod)

  mod.instance_methods - universal.instance_methods
end

modules = { "Object" => Object, "ARGF" => ARGF.class, "ENV" => ENV.singleton_class, "main" => singleton_class }.to_a
modules.each do |path, mod| # Goes on through what it appends.
  list["#{path}#", methods_of[mod, Object]]
  list["#{path}.", methods_of[mod.singleton_class, Class].select { mod.respond_to?(_1, true) }]
  mod.constants(false).each do |name|
    inner_path = mod == Object ? name.to_s : "#{path}::#{name}"
    list["constants", [inner_path]]
    value = mod.const_get(name)
    modules << [inner_path, value] if value.is_a?(Module) && value.name == inner_path && value != Object
  end
end

list["globals", global_variables.grep_v(/\A\$\d/)]

convertible = Encoding.list.select do |encoding|
  Encoding::Converter.new(encoding, Encoding::UTF_8)
rescue Encoding::ConverterNotFoundError
  false
end
list["conversions", convertible]
