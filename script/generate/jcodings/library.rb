# frozen_string_literal: true

require_relative "jar"
require_relative "java_class"

# The data of JCodings, the library of encodings under JRuby and TruffleRuby, from the folder of the gem that holds it.
class JCodings
  def initialize(folder)
    @folder = folder
    @jar = jar("core")
  end

  # Each starts with its size.
  def bytes(table) = @jar.read("tables/#{table}.bin").unpack("x4C*")
  def words(table) = @jar.read("tables/#{table}.bin").unpack("x4N*")

  def constants_in(name, method = "<clinit>")
    JavaClass.new(@jar.read("org/jcodings/#{name}.class")).constants_in(method)
  end

  # JCodings has none. These are the standard library's, from the same version of Unicode.
  def normalization_tables = jar("stdlib").read("META-INF/jruby.home/lib/ruby/stdlib/unicode_normalize/tables.rb")

  private

  def jar(kind) = Jar.new(Dir.glob("jruby-#{kind}-*.jar", base: "#{@folder}/lib").map { "#{@folder}/lib/#{_1}" }.first)
end
