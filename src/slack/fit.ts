/** The leading items whose JSON fits. Slack's limit on a message is in bytes, and a character can take six. */
export function withinBytes<T>(items: readonly T[], bytes: number): T[] {
  let left = bytes;
  return items.filter((item) => {
    left -= Buffer.byteLength(JSON.stringify(item));
    return left >= 0;
  });
}
