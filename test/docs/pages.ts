import { readdirSync, readFileSync } from "node:fs";
import MarkdownIt from "markdown-it";

const markdown = new MarkdownIt({ html: true });

/** As GitHub makes it from a heading. */
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, "")
    .replaceAll(" ", "-");

function read(path) {
  const text = readFileSync(path, "utf8");
  const blocks = markdown.parse(text, {});
  const spans = blocks.flatMap((token) => token.children ?? []);
  const fences = blocks.filter((token) => token.type === "fence");
  return {
    path,
    anchors: blocks.flatMap((token, n) =>
      token.type === "heading_open" ? anchorOf(blocks[n + 1].content) : [],
    ),
    links: [
      ...spans.flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? []),
      ...(text.match(/(?<=<img src=")[^"]+/g) ?? []),
    ],
    yaml: fences.filter(({ info }) => info === "yaml").map(({ content }) => content),
    /** What a reader might type: each span of code, and each line of a shell block. */
    code: [
      ...spans.filter((token) => token.type === "code_inline").map(({ content }) => content),
      ...fences
        .filter(({ info }) => /^(sh|console)$/.test(info))
        .flatMap(({ content }) => content.split("\n")),
    ],
  };
}

const inDocs = readdirSync("docs").filter((name) => name.endsWith(".md"));
export const pages = ["README.md", "CHANGELOG.md", ...inDocs.map((name) => `docs/${name}`)].map(read);
