# frozen_string_literal: true

require_relative "project"

# A row of gems.tsv: a gem that Ruby 4.0 ships or that the build takes data from, and its unpacked copy in the cache.
class PinnedGem
  class Error < StandardError; end

  def self.all
    File.readlines(File.join(Project::ROOT, "gems.tsv"), chomp: true).drop(1).map { new(*_1.split("\t")) }
  end

  def self.named(name) = all.find { _1.name == name } || raise(Error, "#{name}: not listed in gems.tsv")

  attr_reader :name, :full_name

  def initialize(name, version, kind, extension_count, sha256)
    @name = name
    @full_name = "#{name}-#{version}"
    @kind = kind
    @extension_count = Integer(extension_count)
    @sha256 = sha256
  end

  def default? = @kind == "default"
  def data? = @kind == "data"
  def pure_ruby? = @extension_count.zero?

  # The folder of the gem's files. Its name includes the checksum, so a changed pin never finds an old copy.
  def fetch
    folder = Project.cache("gems", "#{@full_name}-#{@sha256[0, 8]}")
    unpack(download, folder) unless File.directory?(folder) && File.file?("#{folder}.gemspec")
    folder
  rescue StandardError => e
    raise Error, "#{@full_name}: #{e.message}"
  end

  def specification = Gem::Specification.load("#{fetch}.gemspec").dup

  private

  # Asking for the file by name avoids the source's index, which takes a minute to load.
  def download
    require "digest"
    require "rubygems/remote_fetcher"
    warn "Fetching #{@full_name}"
    source = Gem.sources.first or raise Error, "`gem sources` lists no source"
    bytes = Gem::RemoteFetcher.fetcher.fetch_path("#{source.uri.to_s.chomp("/")}/gems/#{@full_name}.gem")
    actual = Digest::SHA256.hexdigest(bytes)
    raise Error, "its SHA-256 is #{actual}, but gems.tsv pins #{@sha256}" unless actual == @sha256

    bytes
  end

  # The folder appears by one rename, so it is either whole or absent.
  def unpack(bytes, folder)
    require "fileutils"
    require "rubygems/package"
    require "tmpdir"
    FileUtils.mkdir_p(File.dirname(folder))
    Dir.mktmpdir(".unpacking", File.dirname(folder)) do |scratch|
      File.binwrite("#{scratch}/package.gem", bytes)
      package = Gem::Package.new("#{scratch}/package.gem")
      package.extract_files("#{scratch}/files")
      File.write("#{scratch}/gemspec", package.spec.to_ruby)
      File.rename("#{scratch}/gemspec", "#{folder}.gemspec")
      File.rename("#{scratch}/files", folder)
    rescue Errno::ENOTEMPTY
      # Another build has just unpacked the same gem.
    end
  end
end
