require "pstore"; require "tmpdir"
N = 100000
Dir.mktmpdir { |dir| [20, 10_000].each { |size| store = PStore.new("#{dir}/s#{size}"); store.transaction { size.times { store["id#{_1}"] = {user: "u#{_1}", seen: Time.at(_1).utc, cart: [1, 2]} } }
  p (N / size / 4).times.sum { |i| store.transaction { store["id#{i % size}"][:cart][0] = i }; store.transaction(true) { store.keys.size } } } }
