# frozen_string_literal: true

# Which files `make install` copies, and where to.
module MakeMakefile
  INSTALL_DIRS = { "commondir" => "RUBYCOMMONDIR", "sitedir" => "RUBYCOMMONDIR", "vendordir" => "RUBYCOMMONDIR",
                   "rubylibdir" => "RUBYLIBDIR", "sitelibdir" => "RUBYLIBDIR", "vendorlibdir" => "RUBYLIBDIR",
                   "archdir" => "RUBYARCHDIR", "sitearchdir" => "RUBYARCHDIR", "vendorarchdir" => "RUBYARCHDIR",
                   "bindir" => "BINDIR" }.map { |name, variable| [/\$[({]#{name}[)}]/, "$(#{variable})"] }.freeze

  def dir_re(name) = /\$[({]#{name}[)}](?:\$[({]target_prefix[)}])?/
  def with_destdir(folder) = folder.start_with?("$") ? folder : "$(DESTDIR)#{folder}"
  def timestamp_file(name, _prefix = nil) = "$(TIMESTAMP_DIR)/.#{name.gsub(/[$(){}]/, "").gsub("/", ".-.")}.time"

  # RubyGems moves only the site's folders into the gem, so Ruby's own are turned into those.
  def map_dir(folder, map = nil)
    (map || INSTALL_DIRS).reduce(folder.sub("$(target_prefix)", "")) { |result, (from, to)| result.gsub(from, to) }
  end

  def install_dirs(_prefix = nil)
    [%w[BINDIR $(DESTDIR)$(bindir)], %w[RUBYCOMMONDIR $(DESTDIR)$(sitedir)$(target_prefix)],
     %w[RUBYLIBDIR $(DESTDIR)$(sitelibdir)$(target_prefix)], %w[RUBYARCHDIR $(DESTDIR)$(sitearchdir)$(target_prefix)],
     %w[TIMESTAMP_DIR .]]
  end

  # Takes rows of a pattern, a folder and a prefix to leave out. Gives the files for each folder.
  def install_files(_makefile, rows, map = nil, source_folder = nil)
    source_folder ||= expand_command($srcdir)
    pairs = Array(rows).flat_map do |pattern, target, prefix|
      base = pattern.start_with?("./") ? "." : source_folder
      files_named(pattern.delete_prefix("./"), base).map do |file|
        [File.join(map_dir(target, map), File.dirname(file).delete_prefix(prefix.to_s)), File.join(base, file)]
      end
    end
    pairs.group_by(&:first).transform_values { it.map(&:last) }
  end

  def install_rb(makefile, target, source_folder = nil)
    install_files(makefile, [["lib/**/*.rb", target, "lib"]], nil, source_folder)
  end

  # One that is named outright may not have been made yet.
  def files_named(pattern, base)
    return [pattern] if base == "." && !pattern.match?(/[*?\[{]/)

    Dir.glob(pattern, base:).reject { |file| Array($NONINSTALLFILES).any? { File.fnmatch?(it, File.basename(file)) } }
  end

  # Pairs of a file and its folder. The lib/ beside the extconf.rb goes along by itself.
  def files_to_install(folder)
    [install_rb(nil, "$(RUBYLIBDIR)", folder), install_files(nil, $INSTALLFILES, nil, folder)]
      .flat_map { it.flat_map { |target, files| files.map { |file| [file.unspace, target] } } }
  end
end
