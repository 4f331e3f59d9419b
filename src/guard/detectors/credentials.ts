import type { Entity } from "../types.ts";
import { type Detector, matching } from "./detector.ts";

const TOKEN = "[\\w.~+/-]*[\\w~+/-]={0,2}";
const PLACEHOLDER = /^(?:[A-Z_]+|[Xx*.]+|(?:your|YOUR|Your)[\w-]*|process\.env\.\w+)$/;

function mixesLettersAndDigits(token: string): boolean {
  return /\d/.test(token) && /[A-Za-z]/.test(token);
}

/** "Bearer" is an English word too, so what follows must not read as one. */
function isBearerToken(token: string): boolean {
  if (PLACEHOLDER.test(token)) return false;
  return token.length >= 20 || (token.length >= 8 && mixesLettersAndDigits(token));
}

export const bearerTokens: Detector = {
  entity: "bearer_token",
  hint: /[Bb](?:earer|EARER)[\s:]/,
  shortest: 15,
  load: () =>
    matching(
      new RegExp(`(?<![A-Za-z])[Bb](?:earer|EARER):?\\s{1,8}["']?(?![Bb]earer\\s)(?<secret>${TOKEN})`),
      isBearerToken,
    ),
};

export const basicCredentials: Detector = {
  entity: "bearer_token",
  hint: /Basic [A-Za-z\d+/]{11}/,
  shortest: 17,
  load: () =>
    matching(/\bBasic (?<secret>[A-Za-z\d+/]{11,}={0,2})/, (encoded) => {
      const decoded = Buffer.from(encoded, "base64").toString("latin1");
      return decoded.includes(":") && /^[ -~]+$/.test(decoded);
    }),
};

export const webTokens: Detector = {
  entity: "bearer_token",
  hint: /eyJ[\w-]{7}/,
  shortest: 14,
  // The dots are checked afterwards: a pattern that needed them would rescan a long run from each "eyJ".
  load: () =>
    matching(/(?<![A-Za-z\d])eyJ[\w-]{7,}(?:\.{1,2}[\w-]{2,}){0,4}/, (token) =>
      /\.(?:eyJ|[\w-]*\.[\w-]{8})/.test(token),
    ),
};

const STAND_IN_PASSWORD = /^(?:pass(?:word)?|secret|[$%{<[].*[}>%\]]|\$[A-Z_]+)$/i;

export const urlPasswords: Detector = {
  entity: "api_key",
  hint: /:\/\/[^\s/:@]{0,256}:[^\s/]{3,256}@/,
  shortest: 9,
  load: () =>
    matching(
      /[A-Za-z\d]:\/\/[^\s/:@"?#]{0,256}:(?<secret>[^\s/"?]{3,256})(?=@[\w[])/,
      (password) => !STAND_IN_PASSWORD.test(password) && !PLACEHOLDER.test(password),
    ),
};

/** Spells out both letter cases, since hints are joined into one pattern without flags. */
function anyCase(words: string): string {
  return words.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`).replaceAll(" ", "[-_ ]?");
}

const NAMES = {
  api_key: anyCase("(?:api|secret|access|account|private) key|(?:api|client) secret|api token"),
  bearer_token: anyCase("(?:access|auth|refresh|session|bearer) token"),
};
const SHORTEST_NAMED = 20;

function looksRandom(token: string): boolean {
  return token.length >= SHORTEST_NAMED && mixesLettersAndDigits(token) && !PLACEHOLDER.test(token);
}

function assigned(entity: keyof typeof NAMES, lastWords: string): Detector {
  const assignment = `\\\\?["']?(?: {0,8}(?:=>|[:=])| is) {0,8}\\\\?["']?`;
  return {
    entity,
    hint: new RegExp(`(?:${anyCase(lastWords)})${assignment}[\\w.~+/-]{${SHORTEST_NAMED - 2}}`),
    shortest: SHORTEST_NAMED,
    load: () => matching(new RegExp(`(?:${NAMES[entity]})${assignment}(?<secret>${TOKEN})`), looksRandom),
  };
}

/** Secrets of no known format, given away by what they are called: `api_key=…`. */
export const assignedSecrets = [assigned("api_key", "key|secret|token"), assigned("bearer_token", "token")];

const KEY_NAME = new RegExp(`(?:${NAMES.api_key})$`);
const TOKEN_NAME = new RegExp(`(?:${NAMES.bearer_token})$`);
const WHOLE_TOKEN = new RegExp(`^${TOKEN}$`);

/** The same for a member of an object: `{ "api_key": "…" }`. */
export function namedSecret(name: string, value: string): Entity | null {
  if (value.length < SHORTEST_NAMED || name.length < "apikey".length) return null;
  const entity = KEY_NAME.test(name) ? "api_key" : TOKEN_NAME.test(name) ? "bearer_token" : null;
  return entity && WHOLE_TOKEN.test(value) && looksRandom(value) ? entity : null;
}
