export type RunRef = { agent: string; runId: string };

export interface Run extends RunRef {
  /** The number of the run's first audit entry. Entries are indexed by it, which keeps new ones together. */
  no: number;
  createdAt: number;
  user?: string;
  parent?: RunRef;
  /** Set once a reviewer has rejected one of its calls. */
  hasRejections?: boolean;
  /** When its latest calls were denied, for the breaker. */
  denials?: number[];
}

/** Ids hold no control characters, so a tab keeps the parts apart. The id leads: people look runs up by it. */
export function runKey(run: RunRef): string {
  return `${run.runId}\t${run.agent}`;
}
