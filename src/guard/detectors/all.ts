import { cards } from "./cards.ts";
import { emails, phones, urls } from "./contacts.ts";
import { assignedSecrets, basicCredentials, bearerTokens, urlPasswords, webTokens } from "./credentials.ts";
import type { Detector } from "./detector.ts";
import { ipAddresses, macAddresses } from "./network.ts";
import { privateKeys, providerKeys } from "./provider-keys.ts";
import { secretlint } from "./secretlint.ts";

/** Where two find the same stretch of text, the earlier one names the mask. */
export const DETECTORS: readonly Detector[] = [
  cards,
  providerKeys,
  privateKeys,
  secretlint,
  urlPasswords,
  webTokens,
  bearerTokens,
  basicCredentials,
  ...assignedSecrets,
  emails,
  urls,
  macAddresses,
  ipAddresses,
  phones,
];
