// What on-call and owners are told. Each is drawn from the stored state, so the outbox can redraw it.
export { drawBudgetNotice } from "./budget-notice.ts";
export { drawKillNotice, drawResumeNotice } from "./kill-notice.ts";
