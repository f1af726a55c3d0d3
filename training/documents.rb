# frozen_string_literal: true

# Turns the project's documentation into HTML, XML, a feed and YAML, and reads those back.
gem "rdoc", "~> 7.0" # The bundled one. A later one may be installed too, and its formatters take other arguments.
require "json"
require "rdoc"
require "rexml/document"
require "rss"
require "yaml"

PAGES = Dir.glob("../docs/{building,installing,guide}.md", base: __dir__).to_h do |path|
  [File.basename(path), File.read(File.join(__dir__, path))]
end

def outline(pages)
  document = REXML::Document.new("<pages/>")
  pages.each do |name, text|
    page = document.root.add_element("page", "name" => name)
    text.split(/\n{2,}/).each_with_index { |part, index| page.add_element("part", "id" => index.to_s).text = part }
  end
  document.to_s
end

def feed(pages)
  RSS::Maker.make("2.0") do |maker|
    maker.channel.title = maker.channel.description = "Documentation"
    maker.channel.link = "https://example.org/"
    pages.flat_map { |_, text| text.scan(/^#+ (.+)/).flatten }.each_with_index do |title, index|
      maker.items.new_item do |item|
        item.title = title
        item.updated = Time.utc(2020) + index * 86_400
      end
    end
  end.to_s
end

PAGES.each_value { RDoc::Markdown.parse(_1[0, 6000]).accept(RDoc::Markup::ToHtml.new(RDoc::Options.new)) }
12.times do
  parts = REXML::XPath.match(REXML::Document.new(outline(PAGES)), "//page/part[@id > 2]")
  index = parts.group_by { _1.parent["name"] }.transform_values { |all| all.flat_map { _1.text.scan(/\w+/) }.tally }
  JSON.parse(JSON.pretty_generate(YAML.load(YAML.dump(index))))
  RSS::Parser.parse(feed(PAGES)).items.map(&:title)
end
