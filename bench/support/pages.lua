-- Makes wrk ask in turn for the pages that rails_app.rb has recorded, and count the answers that are none of them.
local paths, bodies, threads = {}, {}, {}
local sent, pause = 0, 0
wrong = 0

local function without_tokens(body)
  return (body:gsub('(token" %a+=")[^"]*', "%1"))
end

function setup(thread)
  table.insert(threads, thread)
end

function init(arguments)
  pause = tonumber(arguments[1])
  for path, body in io.open("pages", "rb"):read("*a"):gmatch("(%Z*)%z(%Z*)%z") do
    table.insert(paths, path)
    bodies[without_tokens(body)] = true
  end
end

function delay()
  return pause
end

function request()
  sent = sent + 1
  return wrk.format("GET", paths[sent % #paths + 1])
end

function response(_, _, body)
  if not bodies[without_tokens(body)] then wrong = wrong + 1 end
end

function done(summary)
  local errors, wrong_bodies = 0, 0
  for _, count in pairs(summary.errors) do errors = errors + count end
  for _, thread in ipairs(threads) do wrong_bodies = wrong_bodies + thread:get("wrong") end
  print(string.format("%d responses, %d errors, %d wrong bodies", summary.requests, errors, wrong_bodies))
end
