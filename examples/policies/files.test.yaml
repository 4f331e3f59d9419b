cases:
  - { name: reading in the workspace, tool: read_file, args: { path: /workspace/src/a.ts }, expect: allow }
  - { name: a relative path, tool: list_directory, args: { path: src }, expect: allow }
  - {
      name: climbing out,
      tool: read_file,
      args: { path: src/../../srv/notes.txt },
      expect: deny,
      reason: /srv/notes.txt,
    }
  - {
      name: a directory with a similar name,
      tool: read_file,
      args: { path: /workspace-old/a.ts },
      expect: deny,
      code: rule,
    }
  - {
      name: a private file,
      tool: read_file,
      args: { path: src/../.env.local },
      expect: deny,
      reason: is private,
    }
  - {
      name: a draft is written freely,
      tool: write_file,
      args: { path: drafts/a.md, content: Hello },
      expect: allow,
    }
  - { name: source needs a person, tool: write_file, args: { path: src/a.ts, content: Hello }, expect: ask }
  - {
      name: source by way of drafts too,
      tool: write_file,
      args: { path: drafts/../src/a.ts, content: Hello },
      expect: ask,
    }
  - {
      name: deleting needs a person,
      tool: delete_file,
      args: { path: drafts/a.md },
      expect: ask,
      reason: destructive,
    }
