# frozen_string_literal: true

module Shinku
  class Packer
    # The gems of a program: those of its Gemfile, or else those that come with Ruby.
    class Bundle
      # Folders at the top of a gem that serve only its making.
      SCAFFOLDING = %w[test spec tmp sig doc docs].freeze
      # Those that mostly do, but may hold libraries and programs too.
      NATIVE_FOLDERS = %w[ext ports].freeze
      # Those that come with Ruby to work on source, which no program is likely to want.
      SOURCE_TOOLS = %w[rbs rdoc repl_type_completor typeprof].freeze

      # Without the default gems, which the standard library has.
      attr_reader :gems

      def initialize(folder)
        @folder = folder
        @definition = read_gemfile if File.file?("#{folder}/Gemfile")
        @specifications = @definition ? resolve : bundled_gems
        @gems = @specifications.reject { _1.name == "bundler" || _1.default_gem? }
      end

      # Without a Gemfile it is empty, as RubyGems finds a gem when it is wanted.
      def load_path = @definition ? @gems.flat_map { |gem| gem.raw_require_paths.map { "#{place_of(gem)}/#{_1}" } } : []
      def installed_in?(folder) = @definition && File.identical?(folder, Bundler.bundle_path)
      def installed?(file) = @gems.any? { !own?(_1) && file.start_with?("#{_1.full_gem_path}/", _1.extension_dir) }

      # The block gets the folder of a gem that is the user's own, and a file in it, and says whether to leave that out.
      def add_to(archive, &)
        @gems.each { add_gem(archive, _1, &) }
        named = @definition&.requested_dependencies&.select(&:should_include?)
        archive.add_text("#{ROOT}/bundle", Marshal.dump(named&.to_h { [_1.name, [_1.groups, _1.autorequire]] }))
        archive.add_text("#{ROOT}/specifications.rb", specifications_as_ruby) if @definition
      end

      private

      def read_gemfile
        ENV["BUNDLE_GEMFILE"] = "#{@folder}/Gemfile"
        require "bundler"
        explaining_failure { Bundler.definition }
      end

      def resolve = explaining_failure { @definition.requested_specs.to_a }

      def explaining_failure
        yield
      rescue Bundler::BundlerError => e
        raise Error, "#{e.message.strip}\nThe Gemfile's gems must be installed first, with `bundle install`."
      end

      # Whatever has been installed later has left its .gem file beside them.
      def bundled_gems
        names = Dir.glob("*.gemspec", base: "#{Gem.default_dir}/specifications")
        all = names.map { Gem::Specification.load("#{Gem.default_dir}/specifications/#{_1}") }
        all.reject { File.exist?(_1.cache_file) || SOURCE_TOOLS.include?(_1.name) }
      end

      def own?(gem) = @definition && gem.source.instance_of?(Bundler::Source::Path)
      def home = "#{ROOT}/#{Gem.default_dir.delete_prefix("#{RbConfig::TOPDIR}/")}"
      def home_of(gem) = "#{home}/gems/#{gem.full_name}"

      # A gem that the Gemfile finds in the program's own folder stays there.
      def place_of(gem)
        inner = "#{File.realpath(gem.full_gem_path)}/".delete_prefix!("#{@folder}/")
        inner && own?(gem) ? "#{APP}/#{inner}".chomp("/") : home_of(gem)
      end

      # Its extensions go among its Ruby files, so RubyGems has none to look after.
      def add_gem(archive, gem)
        place = @definition ? place_of(gem) : home_of(gem)
        unless "#{place}/".start_with?("#{APP}/")
          folder = own?(gem) ? File.realpath(gem.full_gem_path) : gem.full_gem_path
          archive.add_folder(place, folder) do |source|
            unwanted?(gem, source.delete_prefix("#{folder}/"), source) || (own?(gem) && yield(folder, source))
          end
        end
        if gem.extensions.any? && File.directory?(gem.extension_dir)
          library = "#{place}/#{gem.raw_require_paths.first}"
          archive.add_folder(library, gem.extension_dir) { _1.end_with?(".log", ".out") }
        end
        archive.add_text(specification_path(gem), specification_text(gem))
      end

      def specification_path(gem)
        "#{home}/specifications/#{"default/" unless @gems.include?(gem)}#{gem.full_name}.gemspec"
      end

      def specification_text(gem)
        Gem::Specification.load(gem.loaded_from).dup.tap { _1.extensions = [] }.to_ruby_for_cache
      end

      # One compiled file loads much sooner than RubyGems finds and evaluates one for each gem.
      def specifications_as_ruby
        defaults = Gem::Specification.default_stubs.to_h { [_1.name, _1] }
        rows = @specifications.filter_map { @gems.include?(_1) ? _1 : defaults[_1.name] }.map do |gem|
          "#{specification_path(gem).dump} => (\n#{specification_text(gem)}),\n"
        end
        "Shinku::Packed::SPECIFICATIONS = {\n#{rows.join}}.freeze\n"
      end

      def unwanted?(gem, path, source)
        top, rest = path.split("/", 2)
        return false if gem.raw_require_paths.any? { _1.split("/").first == top }
        return File.file?(source) && !runs?(gem, source) if rest && NATIVE_FOLDERS.include?(top)

        top.start_with?(".") || SCAFFOLDING.include?(top)
      end

      # Of what lies among an extension's sources. The extension itself is packed from where it was installed.
      def runs?(gem, source)
        return true if source.end_with?(".rb")
        return !installed_extensions(gem).include?(File.basename(source)) if source.b.match?(/\.so(?:\.\d+)*\z/n)

        File.executable?(source) && !source.start_with?("#{gem.full_gem_path}/ports/")
      end

      def installed_extensions(gem) = Dir.glob("**/*.so", base: gem.extension_dir).map { File.basename(_1) }
    end
  end
end
