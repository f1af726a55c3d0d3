# frozen_string_literal: true

require_relative "../../test_helper"
require "fileutils"
require "rubygems/package"
require "zlib"

# The build as it was made, without the gems that have been installed into it since.
def fresh_installation
  built = File.expand_path("../..", ruby_executable)
  prefix = Test.temporary_path
  at_exit { Test.remove_tree(prefix) }
  system(ruby_executable, "#{__dir__}/../../../script/install-library", prefix, exception: true)
  FileUtils.cp(Dir["#{built}/bin/shinku{,-arm64}"], "#{prefix}/bin")
  File.symlink("shinku", "#{prefix}/bin/ruby")
  Dir.glob("lib/{stdlib,gems/*/gems/*}", base: prefix).each do |library|
    Dir.glob("#{library}/**/*.so", base: built).each do |extension|
      FileUtils.mkdir_p(File.dirname("#{prefix}/#{extension}"))
      FileUtils.cp("#{built}/#{extension}", "#{prefix}/#{extension}")
    end
  end
  prefix
end

BIN = "#{fresh_installation}/bin".freeze

# A folder with a project, a gem source and a gem home of its own.
class Workshop
  EXTENSION = {
    "ext/extconf.rb" => "require 'mkmf'\ncreate_makefile 'greeter'\n",
    "ext/greeter.c" => <<~C
      #include <ruby.h>
      void Init_greeter(void) { rb_define_global_const("FORM", rb_str_new_cstr("source")); }
    C
  }.freeze

  attr_reader :folder

  def initialize(folder)
    @folder = folder
    @published = []
  end

  def source = "file://#{folder}/source"
  def installed = Dir.glob("*", base: "#{folder}/home/gems")

  def write(files, within: folder)
    files.each do |name, text|
      FileUtils.mkdir_p(File.dirname("#{within}/#{name}"))
      File.binwrite("#{within}/#{name}", text)
    end
  end

  def publish(name, files, version: "1.0", platform: "ruby")
    specification = Gem::Specification.new(name, version) do |gem|
      gem.summary = gem.author = name
      gem.platform = platform
      gem.files = files.keys
      gem.extensions = files.keys.grep(/extconf/)
      gem.executables = files.keys.grep(/\Abin/).map { File.basename(it) }
    end
    write(files, within: work = FileUtils.mkdir_p("#{folder}/work/#{specification.full_name}").first)
    add_to_index(specification)
    Gem::DefaultUserInteraction.use_ui(Gem::SilentUI.new) do
      Dir.chdir(work) { Gem::Package.build(specification, true, false, "#{folder}/source/gems/#{specification.file_name}") }
    end
  end

  # As Nokogiri and the like come: the source, and a form that was compiled for CRuby.
  def publish_greeter
    publish("greeter", EXTENSION)
    publish("greeter", { "lib/greeter.rb" => "FORM = 'precompiled'" }, platform: RUBY_PLATFORM)
  end

  def gemfile(*names) = write({ "Gemfile" => "source #{source.dump}\n#{names.map { "gem #{it.dump}\n" }.join}" })

  # All that it printed. $? has its status.
  def run(program, *, env: {})
    env = { "HOME" => folder, "GEM_HOME" => "#{folder}/home", "GEM_PATH" => nil, "BUNDLE_PATH" => nil,
            "BUNDLE_SILENCE_ROOT_WARNING" => "1", **env }
    IO.popen(env, [File.expand_path(program, BIN), *], chdir: folder, err: %i[child out], &:read)
  end

  def install(name) = run("gem", "install", "--no-document", "--clear-sources", "--source", source, name)

  private

  def add_to_index(specification)
    @published << [specification.name, specification.version, specification.platform.to_s]
    FileUtils.mkdir_p("#{folder}/source/gems")
    index = { "specs" => @published, "latest_specs" => @published, "prerelease_specs" => [] }
    write(index.to_h { |name, list| ["source/#{name}.4.8.gz", Zlib.gzip(Marshal.dump(list))] })
    write({ "source/quick/Marshal.4.8/#{specification.spec_name}.rz" => Zlib.deflate(Marshal.dump(specification)) })
  end
end

def in_workshop = with_temp_dir { yield Workshop.new(it) }
