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
