# frozen_string_literal: true

require_relative "../../test_helper"
require "json"

HOSTILE_NAME = "</script><img src=x onerror=\"document.title='run'\">"
PROGRAM = <<~RUBY.freeze
  def long = sleep(0.6)
  def short = sleep(0.2)
  define_method(#{HOSTILE_NAME.dump}) { sleep 0.2 }
  long
  short
  send(#{HOSTILE_NAME.dump})
  eval("def odd = sleep(0.05)", nil, #{HOSTILE_NAME.dump})
  odd
RUBY

# It uses the page as a person would, and leaves what it has seen in the document.
VISIT = <<~JS
  const shown = () => [...document.querySelectorAll(".frame")];
  const named = label => shown().find(frame => frame.textContent === label);
  const width = label => (named(label)?.offsetWidth ?? 0) / document.getElementById("graph").offsetWidth;
  const seen = { title: document.title, images: document.images.length, titles: shown().map(frame => frame.title) };
  seen.before = width("Object#short");
  named("Object#short").click();
  seen.zoomed = [width("Object#short"), width("Object#long")];
  document.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
  seen.after = width("Object#short");
  const field = document.querySelector("input[type=search]");
  field.value = "#LONG";
  field.dispatchEvent(new Event("input"));
  seen.marked = [...document.querySelectorAll(".match")].map(frame => frame.textContent);
  seen.status = document.querySelector("[role=status]").textContent;
  document.body.dataset.seen = [...new TextEncoder().encode(JSON.stringify(seen))].join(" ");
JS

def visit(page, folder)
  File.write("#{folder}/visit.html", "#{page}<script>{#{VISIT}}</script>")
  options = %w[--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
               --disable-component-update --disable-sync --window-size=1200,600 --dump-dom]
  options << "--no-sandbox" if Process.euid == 0 # It refuses root otherwise.
  options << "--user-data-dir=#{folder}/browser"
  command = [ENV.fetch("CHROMIUM", "chromium"), *options, "file://#{folder}/visit.html"]
  document = IO.popen({ "HOME" => folder }, command, err: File::NULL, &:read)
  JSON.parse(document[/data-seen="([\d ]+)"/, 1].split.map(&:to_i).pack("C*"), symbolize_names: true)
end

test "the flame graph zooms and searches in a browser, and keeps names as text" do
  with_temp_dir do |folder|
    run_ruby("--profile=#{folder}/p.html", "-e", PROGRAM)
    page = File.read("#{folder}/p.html")
    refute page.match?(/<(?:script|link|img)[^>]*(?:src|href)=|url\(/), "the page needs another file"
    seen = visit(page, folder)
    assert_in_delta 0.19, seen[:before], 0.1
    assert_equal [[1, 0], seen[:before]], seen.values_at(:zoomed, :after)
    assert_equal ["Object#long"], seen[:marked]
    assert_in_delta 57, seen[:status].to_f, 20
    assert(seen[:titles].any? { _1.include?(HOSTILE_NAME) })
    assert_equal 0, seen[:images]
    assert_match(/\A-e: [\d.]+ s\z/, seen[:title])
  end
end
