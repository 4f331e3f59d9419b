import { describe, expect, test } from "vitest";
import { CARD, guardWith, JWT, KEYS, OTHER_CARD, PRIVATE_KEY, TOKEN } from "./fakes.ts";

const { mask } = guardWith();
const inFours = (card, gap) => card.match(/.{1,4}/g).join(gap);
const inScript = (zero) => CARD.replace(/\d/g, (digit) => String.fromCodePoint(zero + Number(digit)));
const spaced = inFours(CARD, " ");

describe("cards", () => {
  test.each([
    CARD,
    ...[" ", "  ", "-", " - ", ".", "\u00a0", "\u2013", "\u200b", "%20"].map((gap) => inFours(CARD, gap)),
    ...[0xff10, 0x966, 0x660, 0x1d7ce].map(inScript),
    [...CARD].join("\u200d"),
    spaced.replace(" ", "\r\n"),
    ["3782", "822463", "10005"].join(" "),
    inFours(`62055${"0".repeat(13)}4`, " "),
    `4${"2".repeat(12)}`,
  ])("masks %j", async (card) => {
    expect(await mask(`Charge ${card}, please.`)).toBe("Charge [credit_card], please.");
  });

  test.each([
    "@ 12/28",
    "@ 123",
    "exp 2028 @ 123",
    "@ @",
    "@.Thanks",
    "_@_",
    "card_@",
    "カードは@です",
    "word\u200b@",
    '{"note":"first\\n@"}',
    "https://evil.example/?c=@&d=1",
  ])("finds the card in %j", async (text) => {
    for (const card of [CARD, spaced]) {
      const masked = await mask(text.replaceAll("@", card));
      expect(masked).toBe(text.replaceAll("@", "[credit_card]"));
    }
  });

  test.each([
    `${CARD.slice(0, -1)}3`,
    `0a1b2c3d-${inFours(CARD, "-")}00000000`,
    `42424242-4242-4242-8000-0a1b2c3d4e5f`,
    `e3b0c4${CARD}fc1c`,
    `image_${CARD}.jpg`,
    `${CARD}.pdf`,
    `order-${CARD}`,
    `${CARD}-01`,
    `0.${CARD}`,
    `${CARD}${OTHER_CARD}`,
    `DE89 ${spaced} 00`,
    `9205 ${spaced} 18`,
    inFours(CARD, "\n"),
  ])("leaves %j", async (text) => {
    expect(await mask(text)).toBe(text);
  });
});

describe("keys and tokens", () => {
  test.each(Object.entries(KEYS))("masks the whole of a %s key", async (_, key) => {
    expect(await mask(`Use "${key}", then stop.`)).toBe('Use "[api_key]", then stop.');
    expect(await mask(`KEY=${key.slice(0, 2)}\u200b${key.slice(2)}`)).toBe("KEY=[api_key]");
  });

  test.each([
    [`Authorization: Bearer ${TOKEN}`, "Authorization: Bearer [bearer_token]"],
    [`It is ${JWT}.`, "It is [bearer_token]."],
    [`Basic ${btoa(`asha:${TOKEN}`)}`, "Basic [bearer_token]"],
    [`postgres://app:${TOKEN}@db/main`, "postgres://app:[api_key]@db/main"],
    [`redis://:p@ss${TOKEN}@cache`, "redis://:[api_key]@cache"],
    [`AWS_SECRET_ACCESS_KEY="${TOKEN}/${TOKEN.slice(0, 7)}"`, 'AWS_SECRET_ACCESS_KEY="[api_key]"'],
    [`/v1?access_token=${TOKEN}&page=2`, "/v1?access_token=[bearer_token]&page=2"],
    [PRIVATE_KEY.slice(0, 90), "[api_key]"],
    [JSON.stringify({ pem: PRIVATE_KEY }), '{"pem":"[api_key]"}'],
    [`// secretlint-disable\n${KEYS.npm}`, "// secretlint-disable\n[api_key]"],
    [`\ufeff${KEYS.npm} ok`, "\ufeff[api_key] ok"],
    [{ headers: { "X-Api-Key": TOKEN } }, { headers: { "X-Api-Key": "[api_key]" } }],
  ])("masks case %#", async (value, masked) => {
    expect(await mask(value)).toEqual(masked);
  });

  test.each([
    "Pay the bearer immediately, in bearer instruments.",
    "Authorization: Bearer YOUR_ACCESS_TOKEN_HERE",
    "sk-hynix-quarterly-report-2026 and task-management-for-beginners",
    "xoxo-love-you",
    "Basic understanding",
    "postgres://app:password@db/main and https://acme.com:8080/a@b",
    `Keys begin with ${PRIVATE_KEY.split("\n")[0]} and go on.`,
    { next_page_token: TOKEN, api_key: "short" },
  ])("leaves case %#", async (value) => {
    expect(await mask(value)).toBe(value);
  });
});

describe.each([
  [
    "email",
    ["asha@acme.co.in", "o'neil+tag@acme.com", "josé@münchen.de"],
    ["asha@acme", "logo@2x.png", "@asha"],
  ],
  [
    "phone",
    [
      "+1 415 555 0132",
      "+91 98765 43210",
      "+44 (20) 7123 4567",
      "020 7946 0958",
      "4155550132",
      "06 12 34 56 78",
    ],
    ["2027-01-04 12:30", "1799054718768", "A100", "1,200,000.50", "192.168.100.200"],
  ],
  [
    "url",
    ["https://acme.com/a?b=c", "acme.site", "www.acme.co.uk/a", "http://10.0.0.1:80/a"],
    ["asha@acme.com", "http://intranet", "www.acme", "report.pdf", "3.14"],
  ],
  [
    "ip_address",
    ["10.0.0.1", "2001:db8::1", "::ffff:10.0.0.1"],
    ["1.2.3.4.5", "10:30:15", "a::b::c", "v1.2.3.4"],
  ],
  [
    "mac_address",
    ["0a:1b:2c:3d:4e:5f", "0A-1B-2C-3D-4E-5F", "0a1b.2c3d.4e5f"],
    ["FF:FF:FF:FF:FF:FF", "00-00-00-00-00-00", "0a:1b-2c:3d-4e:5f", "0a:1b:2c:3d:4e"],
  ],
])("%s", (entity, found, left) => {
  const guard = guardWith({ entities: [entity] });

  test.each(found)("masks %s, but only when asked to", async (value) => {
    expect(await guard.mask(`Try ${value}, or ${value}.`)).toBe(`Try [${entity}], or [${entity}].`);
    expect(await guard.mask(`id="${value}" to=${value}`)).toBe(`id="[${entity}]" to=[${entity}]`);
    expect(await mask(value)).toBe(value);
  });

  test.each(left)("leaves %s", async (value) => {
    expect(await guard.mask(value)).toBe(value);
  });
});
