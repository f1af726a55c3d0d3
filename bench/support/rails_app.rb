# frozen_string_literal: true

require "fileutils"
require "net/http"
require "open3"
require_relative "../../script/support/project"
require_relative "client"

# A scaffolded Rails app in production, on SQLite and without bootsnap, and the Ruby that runs it.
class RailsApp
  POSTS = 20
  PATHS = ["/posts", "/posts.json",
           *(1..POSTS).flat_map { ["/posts/#{_1}", "/posts/#{_1}/edit", "/posts/#{_1}.json"] }].freeze
  GEMFILE = <<~RUBY
    source Gem.sources.first.uri.to_s
    gem "rails", "~> 8.1.0"
    %w[jbuilder propshaft puma sqlite3].each { |name| gem name }
  RUBY
  SKIPPED = %w[bundle git bootsnap javascript hotwire kamal solid thruster rubocop brakeman bundler-audit ci docker
               dev-gems system-test].map { "--skip-#{_1}" }
  ENVIRONMENT = { "RAILS_ENV" => "production", "SECRET_KEY_BASE_DUMMY" => "1", "RAILS_LOG_LEVEL" => "error",
                  "DATABASE_URL" => "sqlite3:storage/production.sqlite3" }.freeze

  # `ruby` is a command's words. Its gems go where its Bundler puts them.
  def initialize(ruby, folder)
    @ruby = ruby
    @folder = folder
    @bin = IO.popen([*ruby, "-rrbconfig", "-e", "print RbConfig::CONFIG['bindir']"], &:read)
  end

  def scaffold
    system("#{Project::ROOT}/script/setup", "wrk") || abort
    FileUtils.mkdir_p(@folder)
    File.write("#{@folder}/Gemfile", GEMFILE)
    install
    ruby("-S", "bundle", "exec", "rails", "new", ".", "--name=blog", "--skip", *SKIPPED)
    ruby("bin/rails", "generate", "scaffold", "Post", "title:string", "body:text")
    File.write("#{@folder}/db/seeds.rb", "1.upto(#{POSTS}) { Post.create!(title: \"<\#{_1}>\", body: 'word ' * _1) }")
    ruby("bin/rails", "db:prepare", "assets:precompile")
    self
  end

  # Becomes the same app, with the same versions of its gems.
  def copy(original)
    FileUtils.cp_r(original.folder, @folder)
    install
  end

  def boot = ruby("-e", "require './config/environment'")

  # Puma serves on loopback until the block ends. With no workers it is one process; otherwise they divide the threads.
  def serve(threads, workers = 0)
    with_server([*@ruby, "bin/rails"], threads, workers) do
      wait_for_server
      record_pages
      yield
    end
  end

  def train(path, threads) = with_server([*@ruby, "--train=#{path}", "bin/rails"], threads) { yield connect }

  def pack(output, *options)
    ruby("--pack", "bin/rails", "--pack-include=public/assets", *options, "-o", output)
  end

  # Starts the server, from a packed executable if one is given, and yields a Client as soon as it listens.
  def start(threads, packed = nil) = with_server(packed ? [packed] : [*@ruby, "bin/rails"], threads) { yield connect }

  # Eight connections ask for the pages in turn. Gives the count of responses, and aborts if one is wrong or missing.
  def apply_load(seconds, delay_ms = 0)
    report = run("wrk", "-t1", "-c8", "-d#{seconds}s", "--timeout=30s", "-s#{__dir__}/pages.lua",
                 "http://127.0.0.1:#{@port}", "--", delay_ms.to_s)
    report[/^([1-9]\d*) responses, 0 errors, 0 wrong bodies$/, 1]&.to_i || abort("#{report}#{server_log}")
  end

  def resident_mib = File.read("/proc/#{@server}/status")[/VmRSS:\s*(\d+)/, 1].to_f / 1024

  # Of the server and its workers together. The proportional set size counts a page that they share only once.
  def proportional_mib
    workers = Dir.glob("/proc/#{@server}/task/*/children").flat_map { File.read(_1).split }
    [@server, *workers].sum { File.read("/proc/#{_1}/smaps_rollup")[/^Pss:\s*(\d+)/, 1].to_f } / 1024
  end

  protected

  attr_reader :folder

  private

  def environment
    ENVIRONMENT.merge("PATH" => "#{@bin}:#{ENV.fetch("PATH")}", "BUNDLE_GEMFILE" => "#{@folder}/Gemfile")
  end

  def with_server(command, threads, workers = 0)
    @port = TCPServer.open("127.0.0.1", 0) { _1.addr[1] }
    sizes = { "WEB_CONCURRENCY" => workers.to_s, "RAILS_MAX_THREADS" => threads.fdiv([workers, 1].max).ceil.to_s }
    @server = spawn(environment.merge(sizes), *command, "server", "-b", "127.0.0.1", "-p", @port.to_s,
                    chdir: @folder, %i[out err] => "#{@folder}/server.log")
    yield
  ensure
    Process.kill(:INT, @server) && Process.wait(@server) if @server
  end

  def connect
    Client.new(TCPSocket.new("127.0.0.1", @port), PATHS)
  rescue Errno::ECONNREFUSED
    wait_a_moment
    retry
  end

  def wait_a_moment
    return sleep(0.005) unless Process.wait(@server, Process::WNOHANG)

    @server = nil
    abort "The server exited:\n#{server_log}"
  end

  def execute(*command) = Open3.capture2e(environment, *command, chdir: @folder)
  def install = execute(*@ruby, "-S", "bundle", "install", "--local").last.success? || ruby("-S", "bundle", "install")
  def ruby(*arguments) = run(*@ruby, *arguments)
  def server_log = File.read("#{@folder}/server.log")

  def run(*command)
    output, status = execute(*command)
    status.success? ? output : abort("#{command.join(" ")} failed:\n#{output}")
  end

  def wait_for_server
    Net::HTTP.get("127.0.0.1", "/up", @port)
  rescue Errno::ECONNREFUSED
    wait_a_moment
    retry
  end

  # What the idle server answers is what it must answer under load, apart from the token that each page gets anew.
  def record_pages
    pages = PATHS.map do |path|
      "#{path}\0#{Net::HTTP.get_response("127.0.0.1", path, @port).tap(&:value).body}\0"
    end
    File.binwrite("#{@folder}/pages", pages.join)
  end
end
