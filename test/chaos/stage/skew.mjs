// Loaded into each replica before the product, so that a run can move that process's clocks.
const skew = { wallMs: 0, monotonicMs: 0 };
const wall = Date.now;
const monotonic = performance.now.bind(performance);

Date.now = () => wall() + skew.wallMs;
globalThis.Date = new Proxy(Date, {
  construct: (real, args, target) => Reflect.construct(real, args.length > 0 ? args : [Date.now()], target),
});
performance.now = () => monotonic() + skew.monotonicMs;

process.on("message", ({ wallMs, monotonicStepMs = 0 }) => {
  skew.wallMs = wallMs;
  skew.monotonicMs += monotonicStepMs;
});
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
