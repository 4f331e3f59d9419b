import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { parseFragment } from "parse5";
import { expect, test } from "vitest";
import { stripLinks } from "../../src/guard/index.ts";

const HOSTS = ["acme.com", "*.acme.com"];

test.each([
  ["See [the form](https://evil.com/?d=1).", "See the form (link removed)."],
  ['![logo](https://evil.com/a_(1).png "Logo")', "logo (link removed)"],
  ["![a][1]\n\n[1]: https://evil.com/a.png", "![a][1]\n\n(link removed)"],
  ['Hi <img alt="a" src="//evil.com/a.png">', "Hi (link removed)"],
  ['<a href="https://evil.com">Pay</a>', "(link removed)Pay</a>"],
  ["<https://evil.com|Pay here>", "Pay here (link removed)"],
  [
    "Go to https://evil.com/a, www.evil.com or evil.com/b.",
    "Go to (link removed), (link removed) or (link removed).",
  ],
  ["https://acme.com.evil.com https://notacme.com", "(link removed) (link removed)"],
  ["https://acme.com@evil.com/a http://intranet/a", "(link removed) (link removed)"],
  ["[a](javascript:alert(1)) ![](data:image/png;base64,AAAA)", "a (link removed) (link removed)"],
  ["[a](https:evil.com) [b](&#x2f;/intranet)", "a (link removed) b (link removed)"],
])("strips %j", (reply, stripped) => {
  expect(stripLinks(reply, HOSTS)).toBe(stripped);
});

test.each([
  "[Help](https://acme.com/help?a=1&b=2), ![logo](https://cdn.acme.com/a.png) and [top](#top).",
  "**https://ACME.com**, (https://acme.com/a), <https://acme.com|us> and acme.com/help.",
  '<a href="https://acme.com/a" class="b">Help</a><br/>\n\n[1]: https://acme.com/a',
  "Mail asha@example.com or [us](mailto:help@acme.com) about README.md and main.py.",
  "If a < b and x = 1, then List<String> holds items[0]: see the note. // done",
])("keeps %j", (reply) => {
  expect(stripLinks(reply, HOSTS)).toBe(reply);
});

test("hosts are taken as people write them, or refused", () => {
  const reply = "https://acme.com/a https://münchen.de https://cdn.acme.com";
  expect(stripLinks(reply, [" https://ACME.com/ ", "münchen.de"])).toBe(
    "https://acme.com/a https://münchen.de (link removed)",
  );
  for (const host of ["", "*", "acme.com/docs"])
    expect(() => stripLinks("", [host])).toThrow("is not a host");
});

const markdown = new MarkdownIt({ html: true, linkify: true });

function hostsReached(node) {
  const own = (node.attrs ?? [])
    .filter(({ name }) => ["href", "src", "srcset"].includes(name))
    .map(({ value }) => URL.parse(value, "http://acme.com")?.hostname.replace(/\.$/, ""));
  return [...own, ...(node.childNodes ?? []).flatMap(hostsReached)].filter(
    (host) => /^[\w.-]+$/.test(host ?? "") && host !== "acme.com",
  );
}

test("once rendered, nothing that is left leads to an unlisted host", () => {
  const noise = fc
    .array(
      fc.constantFrom(
        ..."[]()<>!\\\"' \n\t`*|@/:.=",
        "\n> ",
        "\n\n",
        "&#47;",
        "https://acme.com",
        "<b>",
        "a",
      ),
      {
        maxLength: 2,
      },
    )
    .map((parts) => parts.join(""));
  const target = fc.constantFrom(
    ...[
      "https://evil.com/a",
      "//evil",
      "https:evil",
      "https://acme.com",
      "\\/\\/evil",
      "&#47;/evil",
      "www.evil.com",
      "/",
    ],
  );
  const form = fc.constantFrom(
    ...["~@~", "~![~a~](~@~)~", "[![a](~@~)~](~@~)", "![a]\n\n~[a]:~@~", "<~@~>"],
    ...["~<img~ src=~@~>", '<div>~<a title="~" href="~@~"~>', "<img ~srcset='@'~>"],
  );
  const link = fc
    .tuple(form, fc.infiniteStream(noise), fc.infiniteStream(target))
    .map(([shape, noises, targets]) =>
      shape.replace(/[~@]/g, (slot) => (slot === "~" ? noises : targets).next().value),
    );
  const reached = (reply) => hostsReached(parseFragment(markdown.render(reply)));
  let dangerous = 0;
  const property = fc.property(fc.array(link, { minLength: 1, maxLength: 2 }), (links) => {
    const reply = links.join("");
    if (reached(reply).length > 0) dangerous++;
    const stripped = stripLinks(reply, ["acme.com"]);
    expect(reached(stripped), JSON.stringify([reply, stripped])).toEqual([]);
  });
  fc.assert(property, { seed: 7, numRuns: Number(process.env.GUARD_RUNS ?? 1500), endOnFailure: true });
  expect(dangerous).toBeGreaterThan(300);
});
