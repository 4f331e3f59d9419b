import { isIP } from "node:net";
import { anyOf, type Detector, matching, type Range } from "./detector.ts";

const IPV4 = /(?<!\w|\d\.)\d{1,3}(?:\.\d{1,3}){3}(?!\w|\.\d)/;
const IPV6 =
  /(?<![\w:])[A-Fa-f\d]{0,4}(?::[A-Fa-f\d]{0,4}){2,8}(?:(?:\.\d{1,3}){3})?(?:%\w{1,16})?(?![\w:]|\.\d)/;

const findIpv4 = matching(IPV4, (address) => address.split(".").every((part) => Number(part) <= 255));
const findIpv6 = matching(IPV6, (address) => isIP(address) === 6);

function* findIpAddresses(text: string): Iterable<Range | null> {
  yield* findIpv4(text);
  yield* findIpv6(text);
}

export const ipAddresses: Detector = {
  entity: "ip_address",
  hint: /\d\.\d{1,3}\.\d|:[A-Fa-f\d]{0,4}:/,
  shortest: 2,
  load: () => findIpAddresses,
};

const MAC = anyOf([
  /\b(?<!\b[A-Fa-f\d]{2}:)[A-Fa-f\d]{2}(?::[A-Fa-f\d]{2}){5}\b(?!:[A-Fa-f\d]{2}\b)/,
  /\b(?<!\b[A-Fa-f\d]{2}-)[A-Fa-f\d]{2}(?:-[A-Fa-f\d]{2}){5}\b(?!-[A-Fa-f\d]{2}\b)/,
  /\b(?<!\d\.)[A-Fa-f\d]{4}(?:\.[A-Fa-f\d]{4}){2}\b(?!\.\d)/,
]);
/** The broadcast and all-zero addresses name no device. */
const NO_DEVICE = /^(?:[Ff:.-]+|[0:.-]+)$/;

export const macAddresses: Detector = {
  entity: "mac_address",
  hint: MAC,
  shortest: 14,
  load: () => matching(MAC, (address) => !NO_DEVICE.test(address)),
};
