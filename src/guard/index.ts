export { createGuard } from "./guard.ts";
export { injectionMarkers } from "./injection.ts";
export * from "./types.ts";
