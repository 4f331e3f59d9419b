/** Apart from the schemas, so that the hook can have them without loading zod. docs/api.md lists them. */
export const LIMITS = {
  bodyBytes: 1024 * 1024,
  depth: 32,
  idLength: 256,
  evidenceItems: 20,
  evidenceLength: 50_000,
  metadataBytes: 4096,
  reasonLength: 3000,
  waitSeconds: 55,
  watchedRuns: 1000,
} as const;
