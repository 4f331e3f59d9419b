export const DEFAULTS = { policy: "countersign.yaml", dataDir: ".countersign", port: 7878 } as const;
