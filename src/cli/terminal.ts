/** Text that a terminal will show as it is: control, bidi and zero-width characters become visible escapes. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Cs}]/gu, (char) =>
    char === "\n" ? "\\n" : `\\u{${char.codePointAt(0)?.toString(16)}}`,
  );
}

/** Prints each argument as one line. */
export function say(...lines: string[]): void {
  process.stdout.write(lines.map((line) => `${printable(line)}\n`).join(""));
}

/** JSON Lines that parse back to the same values, with what a terminal would act on escaped. */
export function sayJson(...values: unknown[]): void {
  const escaped = (char: string): string =>
    printable(char) === char
      ? char
      : char.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const lines = values.map((value) => `${JSON.stringify(value).replace(/[^ -~]/gu, escaped)}\n`);
  process.stdout.write(lines.join(""));
}
