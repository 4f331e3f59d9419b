const EMOJI = new Map(
  Object.entries({
    lock: "🔒",
    money_with_wings: "💸",
    warning: "⚠️",
    x: "❌",
  }),
);

/** Draws the `:names:` that Countersign and its tests use; any other stays as typed. */
export function withEmoji(text: string): string {
  return text.replace(/:([\w+-]{1,40}):/g, (typed, name: string) => EMOJI.get(name) ?? typed);
}
