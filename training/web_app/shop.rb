# frozen_string_literal: true

require_relative "record"
require_relative "web"

# The application. It has many models and controllers, so that the framework's calls see many classes.
module Shop
  ROWS = 30

  MODELS = %w[books lamps chairs tables clocks shirts plants games tools maps rugs pens].map do |table|
    const_set(table.capitalize, Class.new(Record)).tap do |model|
      model.schema(table, id: :integer, name: :string, price: :float, created_at: :time, "#{table}_code": :string)
      model.validates(:price, message: "must be positive") { price.positive? }
      (1..ROWS).each do |id|
        values = [id, "#{table.capitalize} & more, no. #{id * 7919}", id * 1.25, Time.utc(2020, 1, id).iso8601, id * id]
        model.rows << model.columns.keys.zip(values.map(&:to_s)).to_h
      end
    end
  end.freeze

  # Lists, shows and changes the records of one model.
  class Resources < Web::Controller
    before(only: %i[show update]) { @record = model.find(@params[:id]) }

    template :index, <<~HTML
      <h1><%= model.table.capitalize %></h1>
      <%- @records.each_with_index do |record, index| -%>
        <%= tag(:li, class: index.even? && "even", data_id: record.id) { link_to(record) } %> <%= money(record.price) %>
      <%- end -%>
    HTML
    template :show, <<~HTML
      <%= tag(:h1, @record.name, class: @env["cookies"]["theme"]) %> <%= link_to(@record) %>
      <p><%= money(@record.price) %>, since <%= @record.created_at.strftime("%-d %B %Y") %></p>
    HTML

    def index = (@records = model.order(@params[:order]).offset(@params[:page].to_i * 5).limit(8)).map(&:as_json)
    def show = @record.as_json

    def update
      is_saved = @record.update(URI.decode_www_form(@env["body"]).to_h)
      throw :halt, is_saved ? [302, { "location" => @env["PATH_INFO"] }, ""] : [422, {}, @record.errors.to_json]
    end

    private

    def link_to(record) = tag(:a, record.name, href: "/#{model.table}/#{record.to_param}")
    def money(amount) = format("$%.2f", amount * 100).gsub(/(\d)(?=(\d{3})+\.)/) { "#{Regexp.last_match(1)}," }
  end

  controllers = MODELS.to_h { |model| [model.table, Class.new(Resources) { define_method(:model) { model } }] }
  APP = Web::Logging.new(Web::Sessions.new(Web::Rescuing.new(Web::Router.new(controllers))),
                         Logger.new(File.open(File::NULL, "w")))
end
