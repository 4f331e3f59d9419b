export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

export const median = (values) => percentile(values, 0.5);
export const whole = (value) => Math.round(value).toLocaleString("en-US");
export const ms = (value) => `${value.toFixed(value < 10 ? 2 : 0)} ms`;
export const spread = (times) =>
  `median ${ms(median(times))}, p99 ${ms(percentile(times, 0.99))} (${times.length} times)`;

export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** The times of `count` runs of `work`, one after another. */
export async function repeated(count, work) {
  const times = [];
  for (let n = 0; n < count; n += 1) times.push(await timed(() => work(n)));
  return times;
}
