defaults: { tool: http_request }

cases:
  - {
      name: reading a listed host,
      args: { method: GET, url: "https://api.example.com/v1/items" },
      expect: allow,
    }
  - {
      name: reading a listed subdomain,
      args: { method: GET, url: "https://en.docs.example.com/" },
      expect: allow,
    }
  - name: a change needs a person
    args: { method: POST, url: "https://api.example.com/v1/items", body: "{}" }
    expect: ask
    reason: POST changes data on api.example.com
  - {
      name: the docs are read-only,
      args: { method: PUT, url: "https://en.docs.example.com/" },
      expect: deny,
      reason: read-only,
    }
  - {
      name: an unlisted host,
      args: { method: GET, url: "https://example.org/" },
      expect: deny,
      reason: example.org,
    }
  - {
      name: a listed host as a prefix,
      args: { method: GET, url: "https://api.example.com.example.org/" },
      expect: deny,
      code: rule,
    }
  - {
      name: a listed host as a user name,
      args: { method: GET, url: "https://api.example.com@example.org/" },
      expect: deny,
      reason: user name,
    }
  - {
      name: plain HTTP,
      args: { method: GET, url: "http://api.example.com/" },
      expect: deny,
      reason: the scheme http,
    }
  - {
      name: another port,
      args: { method: GET, url: "https://api.example.com:8443/" },
      expect: deny,
      reason: "8443",
    }
