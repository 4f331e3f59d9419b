import { randomUUID } from "node:crypto";

/** Things that Slack hands out for a few uses within a short time: trigger ids and response URLs. */
export class Tickets<T> {
  private readonly issued = new Map<string, { subject: T; at: number; uses: number }>();

  constructor(private readonly now: () => number) {}

  issue(subject: T): string {
    const id = randomUUID();
    this.issued.set(id, { subject, at: this.now(), uses: 0 });
    return id;
  }

  redeem(id: string, limits: { uses: number; ttlMs: number }): T | "unknown" | "used" | "expired" {
    const ticket = this.issued.get(id);
    if (!ticket) return "unknown";
    if (ticket.uses >= limits.uses) return "used";
    if (this.now() - ticket.at > limits.ttlMs) return "expired";
    ticket.uses += 1;
    return ticket.subject;
  }
}
