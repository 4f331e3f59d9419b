import type { ServerResponse } from "node:http";
import type { Fault } from "../types.ts";

/** The faults that are waiting for a call to hit. */
export class FaultQueue {
  outage = false;
  private queued: { method: string; fault: Fault; left: number }[] = [];
  private readonly hanging = new Set<ServerResponse>();

  add(method: string, fault: Fault): void {
    this.queued.push({ method, fault, left: fault.times ?? 1 });
  }

  take(method: string): Fault | undefined {
    if (this.outage) return { kind: "http", status: 503 };
    const entry = this.queued.find((next) => next.left > 0 && [method, "*"].includes(next.method));
    if (entry) entry.left -= 1;
    return entry?.fault;
  }

  hang(response: ServerResponse): void {
    this.hanging.add(response);
    response.on("close", () => this.hanging.delete(response));
  }

  clear(): void {
    this.outage = false;
    this.queued = [];
    for (const response of this.hanging) response.destroy();
  }
}
