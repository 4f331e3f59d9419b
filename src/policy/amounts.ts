/** Limits count in millionths. */
export const MILLION = 1_000_000n;

/** A double keeps any decimal of up to 15 digits exactly, so amounts below this compare as written. */
const EXACT_BELOW = 1e15;

export interface Currency {
  decimals: number;
  symbol: string;
  format(amount: number | bigint | `${number}`): string;
}

const currencies = new Map<string, Currency>();
let plainNumbers: Intl.NumberFormat | undefined;

export function currencyOf(code: string): Currency {
  let currency = currencies.get(code);
  if (!currency) {
    const locale = code === "INR" ? "en-IN" : "en-US";
    const style = { style: "currency", currency: code } as const;
    const standard = new Intl.NumberFormat(locale, style);
    // An amount with too many decimals is shown as it is, never rounded to one that looks valid.
    const exact = new Intl.NumberFormat(locale, {
      ...style,
      maximumFractionDigits: 20,
      trailingZeroDisplay: "stripIfInteger",
    });
    currency = {
      decimals: standard.resolvedOptions().maximumFractionDigits ?? 2,
      symbol: standard.formatToParts(1).find((part) => part.type === "currency")?.value ?? code,
      format: exact.format,
    };
    currencies.set(code, currency);
  }
  return currency;
}

export function formatNumber(amount: number | `${number}`): string {
  plainNumbers ??= new Intl.NumberFormat("en-US", { maximumFractionDigits: 20 });
  return plainNumbers.format(amount);
}

/** Whether `amount` is a whole number of units of 10^-decimals, small enough to be exact. */
export function fitsDecimals(amount: number, decimals: number): boolean {
  const scale = 10 ** decimals;
  const units = Math.round(amount * scale);
  return Math.abs(units) < EXACT_BELOW && units / scale === amount;
}

/** `amount` in units of 10^-decimals, read from its decimal digits. What is left over rounds away from zero. */
export function toUnits(amount: number, decimals: number): bigint {
  if (fitsDecimals(amount, decimals)) return BigInt(Math.round(amount * 10 ** decimals));
  if (amount < 0) return -toUnits(-amount, decimals);
  const [mantissa = "", exponent = ""] = amount.toExponential().split("e");
  const digits = mantissa.replace(".", "");
  const shift = Number(exponent) - (digits.length - 1) + decimals;
  if (shift >= 0) return BigInt(digits) * 10n ** BigInt(shift);
  const divisor = 10n ** BigInt(-shift);
  return (BigInt(digits) + divisor - 1n) / divisor;
}

/** As a numeric string, which Intl formats without passing through a double. */
export function fromMillionths(amount: bigint): `${number}` {
  return `${amount}e-6` as `${number}`;
}

// Commas group thousands (1,200,000) or lakhs (12,00,000). Anything else might be a decimal comma.
const TYPED_NUMBER = /^[-+]?(?:\d+|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|(?=\.))(?:\.\d+)?$/;

/** Reads a number as a person types it, or says why it cannot be sure of it. */
export function parseAmount(text: string): number | { error: string } {
  const typed = text.trim();
  if (!TYPED_NUMBER.test(typed)) {
    const isAmbiguous = /^[-+]?\d[\d.,\s]*$/.test(typed) && typed.includes(",");
    return isAmbiguous
      ? { error: "is ambiguous: a comma groups thousands (1,200) and a point marks decimals (1.20)" }
      : { error: "is not a number: write it like 1200 or 1,200.50" };
  }
  const digits = typed.replaceAll(",", "");
  const amount = Number(digits);
  const significant = digits.replace(/\D/g, "").replace(/^0+/, "");
  const isExact = significant.length <= 15 || (Number.isSafeInteger(amount) && !digits.includes("."));
  return isExact ? amount : { error: "has too many digits to be kept exactly" };
}
