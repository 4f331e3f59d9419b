# yaml-language-server: $schema=../../policy.schema.json
# An agent that makes HTTP requests. Its client must not follow redirects: each new URL is a new call.
version: 1

agents:
  integrator:
    keys: [] # Add the hash that `countersign key` prints.
    tools: [http_request]

reviews:
  default: { channel: "#api-approvals", groups: ["@platform"] }

tools:
  http_request:
    risk: external
    summary: "{args.method} {args.url}"
    args:
      method: { type: enum, values: [GET, HEAD, POST, PUT, PATCH, DELETE] }
      url: { type: url, allowed_hosts: [api.example.com, "*.docs.example.com"], max_length: 2000 }
      body: { type: string, optional: true, max_length: 100000, editable: true }
    rules:
      - name: changes
        ask: '!(args.method in ["GET", "HEAD"])'
        reason: "{args.method} changes data on {host(args.url)}"
      - name: writing to the docs
        deny: host(args.url) != "api.example.com" && !(args.method in ["GET", "HEAD"])
        reason: the documentation sites are read-only

limits:
  - { name: requests per host, tools: [http_request], per: host(args.url), window: hour, deny_above: 1000 }
