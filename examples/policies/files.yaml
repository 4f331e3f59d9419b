# yaml-language-server: $schema=../../policy.schema.json
# An agent that works on files in /workspace. Paths are judged as text, so run its tools in that
# directory, and on a file system where no symbolic link leads out of it.
version: 1

agents:
  editor:
    keys: [] # Add the hash that `countersign key` prints.
    tools: [read_file, list_directory, write_file, delete_file]

reviews:
  default: { channel: "#repo-approvals", groups: ["@maintainers"] }

tools:
  read_file: &reader
    risk: read
    args:
      path: &path { type: path, within: /workspace }
    rules:
      - &private
        name: private files
        deny: cleanPath(args.path).matches(r"(?i)(^|/)(\.env[^/]*|\.git|\.ssh)(/|$)")
        reason: "{args.path} is private"
  list_directory: *reader

  write_file:
    risk: write
    summary: "Write {args.path}"
    args:
      path: *path
      content: { type: string, max_length: 200000, editable: true }
    rules:
      - *private
      # cleanPath resolves `..`, so drafts/../src is not taken for a draft.
      - { name: drafts, allow: 'cleanPath(args.path).matches("^(/workspace/)?drafts/")' }

  delete_file:
    risk: destructive
    summary: "Delete {args.path}"
    args:
      path: *path
    rules: [*private]
