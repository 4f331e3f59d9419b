import type { CountryCode } from "libphonenumber-js";
import { findWebAddresses } from "../web-addresses.ts";
import { anyOf, type Detector, type Finder, matching } from "./detector.ts";

const EMAIL =
  /(?<![\p{L}\p{N}_.%+-])[\p{L}\p{N}_.%+'-]{1,64}@(?:[\p{L}\p{N}-]{1,63}\.){1,8}\p{L}[\p{L}\p{N}-]{1,62}/u;
const FILE_NAME = /\.(?:png|jpe?g|gif|svg|webp)$/i;

export const emails: Detector = {
  entity: "email",
  hint: /@[^\s@.]{1,126}\./,
  shortest: 6,
  load: () => matching(EMAIL, (address) => !FILE_NAME.test(address)),
};

export const urls: Detector = {
  entity: "url",
  hint: /\.[^\s.]/,
  shortest: 4,
  load: () => findWebAddresses,
};

const INTERNATIONAL = /(?<![\w+])\+\d(?:[ ().-]{0,2}\d){6,15}(?!\d)/;
const NATIONAL = anyOf([
  /(?<!\w|\w[.-])(?:1[ .-]?)?(?:\(\d{2,5}\)|\d{2,5})[ .-]?\d{3,5}[ .-]?\d{3,5}(?!\w|[.-]\d)/,
  /(?<!\w|\w[.-])0\d(?:[ .-]\d\d){4}(?!\w|[.-]\d)/,
]);

// Tried without a country code. Some plans take nearly any digits, so those need their leading zero.
const WITH_ZERO: CountryCode[] = ["GB", "DE", "FR", "IN", "IL", "JP", "AU"];
const WITHOUT_ZERO: CountryCode[] = ["US", "IN", "BR", "CN"];

async function loadPhoneFinder(): Promise<Finder> {
  const { isPossiblePhoneNumber, isValidPhoneNumber } = await import("libphonenumber-js/max");
  const findNational = matching(NATIONAL, (written) => {
    const digits = written.replace(/\D/g, "");
    if (digits.length < 9 || digits.length > 12) return false;
    const regions = digits.startsWith("0") ? WITH_ZERO : WITHOUT_ZERO;
    return regions.some((region) => isValidPhoneNumber(digits, region));
  });
  return function* (text) {
    for (const match of text.matchAll(new RegExp(INTERNATIONAL, "g"))) {
      // The last group may be another number that follows the phone's.
      const readings = [match[0], match[0].replace(/[ (]+[\d.-]+$/, "")];
      const phone = readings.find((written) => isPossiblePhoneNumber(written));
      yield phone ? [match.index, match.index + phone.length] : null;
    }
    yield* findNational(text);
  };
}

export const phones: Detector = {
  entity: "phone",
  hint: /\d(?:[ ().-]{0,2}\d){6}/,
  shortest: 8,
  load: loadPhoneFinder,
};
