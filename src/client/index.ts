export type { AgentAnswer, Code, DecisionRecord, Evidence, Status, StepAnswer } from "../api/contract.ts";
export type { Json, JsonObject } from "../json/value.ts";
export type { Call, CallContext, CallOptions, Execute, Execution, GuardedTool, ToolOptions } from "./call.ts";
export { Countersign, type CountersignOptions } from "./countersign.ts";
export { CountersignError, type FailureKind, RunHalted } from "./errors.ts";
export { denialNotice, editNotice } from "./for-model.ts";
export type { RunOptions } from "./identity.ts";
export type { Denied, Outcome, Pending, Ran, Ready } from "./outcome.ts";
export type { Run, Step } from "./run.ts";
