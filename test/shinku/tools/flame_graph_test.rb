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

# A server that is 60 frames deep in two gems by the time that it calls the program, in a thread and in a child.
SERVER = <<~RUBY.freeze
  eval("def serve(depth, &) = depth == 0 ? yield : route(depth - 1, &)", nil, "/x/gems/server-1.0/lib/a.rb")
  eval("def route(depth, &) = [depth].each { serve(_1, &) }; def query = sleep(0.1)", nil, "/x/gems/<b>-2/lib/a.rb")
  def action = sleep(0.1) && query
  Process.wait(fork { serve(20) { action } })
  Thread.new { Thread.current.name = #{HOSTILE_NAME.dump}; serve(20) { action } }.join
RUBY

# These use the page as a person would, and note what they see.
HELPERS = <<~JS
  const shown = () => [...document.querySelectorAll(".frame")];
  const named = label => shown().find(frame => frame.textContent === label);
  const width = label => (named(label)?.offsetWidth ?? 0) / document.getElementById("graph").offsetWidth;
JS
VISIT = <<~JS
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
JS
FOLDING = <<~JS
  const row = label => named(label).offsetTop / 22;
  const choice = document.querySelector("select");
  const choose = text => {
    choice.selectedIndex = [...choice.options].findIndex(option => option.text.includes(text));
    choice.dispatchEvent(new Event("change"));
  };
  const seen = { options: [...choice.options].map(option => option.text.replace(/ \\(.*|\\d+/g, "")) };
  choose("onerror");
  seen.folded = shown().map(frame => frame.textContent);
  document.getElementById("fold").click();
  seen.unfolded = row("Object#action");
  named("Object#query").dispatchEvent(new MouseEvent("click", { shiftKey: true }));
  seen.one = [named("Object#query") === undefined, named("Object#serve") !== undefined];
  seen.boxes = [...document.querySelectorAll("details label")].map(each => [each.childNodes[1].data, each.control.checked]);
  choose("the first process");
  seen.first = width("Thread#join");
  choose("side by side");
  seen.threads = shown().filter(frame => frame.offsetTop === 22).length;
  seen.elements = document.querySelectorAll("img, b").length;
JS
REPORT = 'document.body.dataset.seen = [...new TextEncoder().encode(JSON.stringify(seen))].join(" ");'

def visit(page, folder, script = VISIT)
  File.write("#{folder}/visit.html", "#{page}<script>{#{HELPERS}#{script}#{REPORT}}</script>")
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
    run_ruby("--profile-wall=#{folder}/p.html", "-e", PROGRAM)
    page = File.read("#{folder}/p.html")
    refute page.match?(/<(?:script|link|img)[^>]*(?:src|href)=|url\(/), "the page needs another file"
    seen = visit(page, folder)
    assert_in_delta 0.19, seen[:before], 0.1
    assert_equal [[1, 0], seen[:before]], seen.values_at(:zoomed, :after)
    assert_equal ["Object#long"], seen[:marked]
    assert_in_delta 57, seen[:status].to_f, 20
    assert(seen[:titles].any? { _1.include?(HOSTILE_NAME) })
    assert_equal 0, seen[:images]
    assert_match(/\A-e: [\d.]+ s of wall time\z/, seen[:title])
  end
end

test "it folds gems, and shows the thread or the process that is chosen" do
  with_temp_dir do |folder|
    run_ruby("--profile-wall=#{folder}/p.html", "-e", SERVER)
    seen = visit(File.read("#{folder}/p.html"), folder, FOLDING)
    assert_equal ["all threads, merged", "all threads, side by side", "main thread", "main thread of process ",
                  "process ", "the first process", "thread #{HOSTILE_NAME}"], seen[:options].sort
    assert_equal ["server and 1 more", "block (2 levels) in <main>", "Object#action"], seen[:folded][2, 3]
    assert seen[:folded].include?("<b>")
    assert seen[:unfolded] > 60
    assert_equal [[true, true], [["<b>", true], ["server", false]], 3, 0],
                 seen.values_at(:one, :boxes, :threads, :elements)
    assert_in_delta 0.33, seen[:first], 0.2
  end
end
