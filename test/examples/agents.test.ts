import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FROM_SOURCE, ROOT, startNode, startProcess } from "../client/processes.ts";
import { useShop } from "../client/shop.ts";

const shop = useShop();

function fromPage(page, language) {
  return new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, "s").exec(
    readFileSync(join(ROOT, "docs", page), "utf8"),
  )[1];
}

test.each(["client", "ai-sdk", "openai-agents", "langchain"])(
  "the %s example pays the edited amount once",
  async (name) => {
    const { finished } = startNode([...FROM_SOURCE, `examples/agents/${name}.ts`], shop.env);
    await shop.approve((await shop.cards())[0], { amount_inr: 1000 });
    const { code, stdout } = await finished;
    expect(stdout.match(/^Paid .*/gm)).toEqual(["Paid ₹1000 for A100"]);
    expect(stdout).toContain("from ₹1,200 to ₹1,000");
    expect(code).toBe(0);
  },
);

const loops = [
  ["sh", "sh"],
  ["python", "python3"],
];

test.each(loops)("the %s loop in the docs runs an edit and reports it", async (language, program) => {
  const { finished } = startProcess(program, ["-c", fromPage("other-languages.md", language)], shop.env);
  const [card] = await shop.cards();
  await shop.approve(card, { amount_inr: 1000 });
  expect(await finished).toEqual({ code: 0, stdout: "Paid 1000 for A100\n", stderr: "" });
  expect((await shop.record(card.id)).status).toBe("succeeded");
});

test.each(loops)(
  "the %s loop in the docs pays nothing on a rejection or an error",
  async (language, program) => {
    const start = (env) =>
      startProcess(program, ["-c", fromPage("other-languages.md", language)], env).finished;
    const rejected = start(shop.env);
    await shop.reject((await shop.cards())[0], "Ask for a photo first");
    expect((await rejected).stdout).toMatch(/^Denied: .*Ask for a photo first.*\n$/);
    const { code, stdout } = await start({ ...shop.env, COUNTERSIGN_KEY: "wrong" });
    expect(code).not.toBe(0);
    expect(stdout).toBe("");
  },
);
