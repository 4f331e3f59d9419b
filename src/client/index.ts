export type { AgentAnswer, Code, DecisionRecord, Evidence, Status, StepAnswer } from "../api/contract.ts";
export type { Json, JsonObject } from "../json/value.ts";
export type {
  Call,
  CallContext,
  CallOptions,
  Execute,
  Execution,
  GuardedTool,
  ToolOptions,
} from "./calls/call.ts";
export { denialNotice, editNotice } from "./calls/for-model.ts";
export type { Denied, Outcome, Pending, Ran, Ready } from "./calls/outcome.ts";
export { Countersign, type CountersignOptions } from "./countersign.ts";
export { CountersignError, type FailureKind, RunHalted } from "./errors.ts";
export type { RunOptions } from "./identity.ts";
export type { Run, Step } from "./run.ts";
