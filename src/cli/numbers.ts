// Flags that take a number.
import { InvalidArgumentError } from "commander";

/** Commas only between thousands: `1,20` could mean two things. */
const DIGITS = /^(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?$/;

function numberOf(text: string): number {
  return DIGITS.test(text.trim()) ? Number(text.replaceAll(",", "")) : Number.NaN;
}

export function parseWhole(text: string): number {
  const value = numberOf(text);
  if (Number.isSafeInteger(value) && !text.includes(".")) return value;
  throw new InvalidArgumentError("It must be a whole number.");
}

export function parsePositive(text: string): number {
  const value = parseWhole(text);
  if (value > 0) return value;
  throw new InvalidArgumentError("It must be at least 1.");
}

export function parseDollars(text: string): number {
  const value = numberOf(text.replace(/^\$/, ""));
  if (value > 0) return value;
  throw new InvalidArgumentError("It must be an amount above zero, such as 0.50.");
}

export function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("A port is a number up to 65535.");
}
