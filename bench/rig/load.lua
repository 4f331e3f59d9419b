-- Arguments: a seed, then the body templates, each as often as its share of the mix.
-- 200 runs are live at a time. Each makes ten calls, for one of 10,000 users, and then a new one starts.
local LIVE, CALLS, USERS = 200, 10, 10000
local templates, runs, head = {}, {}, ""
local seed, sent = 0, 0

function init(args)
  seed = tonumber(args[1])
  math.randomseed(seed)
  for index = 2, #args do
    local parts = {}
    for text, name in (args[index] .. "@done@"):gmatch("(.-)@(%a+)@") do
      parts[#parts + 1] = text
      parts[#parts + 1] = name
    end
    templates[#templates + 1] = parts
  end
  head = wrk.format("POST"):sub(1, -3) .. "Content-Length: "
end

function request()
  sent = sent + 1
  local slot = math.random(LIVE)
  local run = runs[slot]
  if not run or run.left == 0 then
    local id = string.format("run-%08x-%x-%x", math.random(2 ^ 31 - 1), seed, sent)
    run = { run = id, user = "user" .. math.random(USERS), left = CALLS, done = "" }
    runs[slot] = run
  end
  run.left = run.left - 1
  run.call = "call_" .. sent
  run.order = math.random(100000, 999999)
  local parts, body = templates[math.random(#templates)], {}
  for index = 1, #parts, 2 do
    body[index], body[index + 1] = parts[index], run[parts[index + 1]]
  end
  body = table.concat(body)
  return head .. #body .. "\r\n\r\n" .. body
end

function done(summary, latency)
  local e = summary.errors
  io.write(string.format('{"answers":%d,"rate":%f,"p50":%f,"p99":%f,"errors":%d}\n',
    summary.requests, summary.requests / summary.duration * 1e6, latency:percentile(50) / 1000,
    latency:percentile(99) / 1000, e.connect + e.read + e.write + e.status + e.timeout))
end
