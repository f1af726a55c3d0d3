# frozen_string_literal: true

require "monitor"
require "time"

# An object-relational mapper over rows of Strings in memory.
class Record
  class NotFound < StandardError; end

  CASTS = { integer: ->(text) { Integer(text) }, float: :to_f.to_proc, string: :dup.to_proc,
            time: ->(text) { Time.iso8601(text) } }.freeze

  # A value that is cast when first read.
  class Attribute
    def initialize(type, raw)
      @type = type
      @raw = raw
    end

    def value = defined?(@value) ? @value : @value = CASTS.fetch(@type).call(@raw)
  end

  # A query, which each step copies.
  class Relation
    include Enumerable

    def initialize(model, clauses = {})
      @model = model
      @clauses = clauses.freeze
    end

    %i[where order limit offset].each do |clause|
      define_method(clause) { |value| self.class.new(@model, @clauses.merge(clause => value)) }
    end

    def each(&) = (@records ||= rows.map { @model.new(_1) }).each(&)

    def to_sql
      @clauses.each_with_object(+%(SELECT * FROM "#{@model.table}")) do |(clause, value), sql|
        sql << " " << clause.to_s.upcase << " " << value.inspect.gsub("'", "''")
      end
    end

    private

    def rows
      Thread.current[:queries]&.push(to_sql)
      wanted = @clauses.fetch(:where, {}).to_h { |name, value| [name.to_s, value.to_s] }
      found = @model.synchronize { @model.rows.select { |row| wanted.all? { |name, value| row[name] == value } } }
      found = found.sort_by { _1[@clauses[:order]] } if @clauses[:order]
      found.drop(@clauses[:offset] || 0).first(@clauses[:limit] || found.size)
    end
  end

  class << self
    attr_reader :table, :rows, :columns, :validations

    def schema(table, **columns)
      extend MonitorMixin
      @table = table
      @columns = columns.transform_keys(&:name)
      @rows = []
      @validations = []
      include(Module.new { columns.each_key { module_eval "def #{_1} = self[#{_1.name.dump}]", __FILE__, __LINE__ } })
    end

    def validates(name, message:, &test) = validations << [name, message, test]
    def find(id) = where({ id: }).first || raise(NotFound, "no #{name} has the id #{id}")
    def respond_to_missing?(name, all) = Relation.method_defined?(name) || super
    def method_missing(name, ...) = Relation.method_defined?(name) ? Relation.new(self).public_send(name, ...) : super
  end

  def initialize(row)
    @row = row
    @attributes = self.class.columns.to_h { |name, type| [name, Attribute.new(type, row[name])] }
  end

  def [](name) = @attributes.fetch(name.to_s).value
  def errors = @errors ||= Hash.new { |all, name| all[name] = [] }
  def to_param = @to_param ||= "#{id}-#{name.downcase.gsub(/[^a-z0-9]+/, "-").delete_suffix("-")}"
  def as_json = @attributes.transform_values { _1.value.respond_to?(:iso8601) ? _1.value.iso8601 : _1.value }

  def update(changes)
    changes.each { |name, raw| @attributes[name] = Attribute.new(self.class.columns[name], raw) }
    self.class.validations.each { |name, message, test| errors[name] << message unless instance_exec(&test) }
    errors.empty? && self.class.synchronize { @row.merge!(changes) }
  end
end
