# frozen_string_literal: true

require "cgi/escape"
require "digest"
require "erb"
require "json"
require "logger"
require "securerandom"
require "stringio"
require "uri"

# A server, middleware, a router and controllers.
module Web
  def self.read_request(io)
    verb, target = (io.gets or return).split
    path, query = target.split("?", 2)
    env = { "REQUEST_METHOD" => verb, "PATH_INFO" => path, "QUERY_STRING" => query.to_s }
    while (match = io.gets(chomp: true).match(/\A([\w-]+):\s*(.*)\z/))
      env["HTTP_#{match[1].upcase.tr("-", "_")}"] = match[2]
    end
    env.merge!("body" => io.read(env["HTTP_CONTENT_LENGTH"].to_i))
  end

  def self.serve(app, socket)
    while (env = read_request(socket))
      status, headers, body = app.call(env)
      lines = headers.merge("content-length" => body.bytesize).map { |name, value| "#{name}: #{value}\r\n" }
      socket.write("HTTP/1.1 #{status}\r\n", lines.join, "\r\n", body)
    end
  end

  Logging = Struct.new(:app, :logger) do
    def call(env)
      started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
      Thread.current[:queries] = []
      app.call(env)
    ensure
      seconds = Process.clock_gettime(Process::CLOCK_MONOTONIC) - started
      logger.info { "#{env["PATH_INFO"]} took #{(seconds * 1000).round(1)} ms: #{Thread.current[:queries].join("; ")}" }
    end
  end

  Sessions = Struct.new(:app) do
    def call(env)
      env["cookies"] = env["HTTP_COOKIE"].split(/; */).to_h { _1.split("=", 2) }
      status, headers, body = app.call(env)
      cookie = [Marshal.dump(env["cookies"].merge("token" => SecureRandom.hex(8)))].pack("m0")
      [status, { **headers, "set-cookie" => CGI.escape(cookie), "etag" => Digest::SHA256.hexdigest(body)[0, 32] }, body]
    end
  end

  Rescuing = Struct.new(:app) do
    def call(env)
      app.call(env)
    rescue Record::NotFound => e
      [404, {}, [e.message, *e.backtrace.first(3)].join("\n")]
    end
  end

  Router = Struct.new(:controllers) do
    def call(env)
      route = %r{\A/(?<table>\w+)(?:/(?<id>\d+))?(?:\.(?<format>\w+))?\z}.match(env["PATH_INFO"])
      params = URI.decode_www_form(env["QUERY_STRING"]).to_h.merge(route.named_captures.compact)
      action = case [env["REQUEST_METHOD"], route[:id]]
               in ["GET", nil] then :index
               in ["GET", String] then :show
               in ["POST", _] then :update
               end
      controllers.fetch(route[:table]).new(env, params.transform_keys(&:to_sym)).process(action)
    end
  end

  # HTML that needs no more escaping.
  class SafeText < String
    def self.of(value) = value.is_a?(self) ? value : new(ERB::Util.html_escape(value))
  end

  # Runs an action between its filters, and renders its template.
  class Controller
    def self.filters = @filters ||= superclass.respond_to?(:filters) ? superclass.filters.dup : []
    def self.before(only:, &filter) = filters << [Set.new(only), filter]
    def self.template(name, text) = ERB.new(text, trim_mode: "-").def_method(self, "render_#{name}")

    def initialize(env, params)
      @env = env
      @params = params
    end

    def process(action)
      catch(:halt) do
        self.class.filters.each { |actions, filter| instance_eval(&filter) if actions.include?(action) }
        data = send(action)
        next [200, { "content-type" => "application/json" }, JSON.generate(data)] if @params[:format] == "json"

        [200, { "content-type" => "text/html" }, send(:"render_#{action}")]
      end
    end

    private

    def tag(name, content = nil, **attributes)
      list = attributes.filter_map { |key, value| %( #{key.to_s.tr("_", "-")}="#{SafeText.of(value)}") if value }
      SafeText.new("<#{name}#{list.join}>#{SafeText.of(block_given? ? yield : content)}</#{name}>")
    end
  end
end
