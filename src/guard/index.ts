export { type Envelope, wrapUntrusted } from "./agent/envelope.ts";
export { stripLinks } from "./agent/strip-links.ts";
export {
  type GuardToolCallsOptions,
  guardToolCalls,
  type ProposedCall,
  UnsafeToolCallError,
} from "./agent/tool-calls.ts";
export { type MaskOptions, maskToolResult } from "./agent/tool-result.ts";
export { createGuard } from "./guard.ts";
export { injectionMarkers } from "./injection.ts";
export * from "./types.ts";
