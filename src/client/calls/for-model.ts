// What a model is told about a verdict. Every integration uses these words.
import type { Denied } from "./outcome.ts";

export function denialNotice({
  code,
  reason,
  callStatus,
}: Pick<Denied, "code" | "reason" | "callStatus">): string {
  if (code === "already_claimed" && callStatus !== "not_run") {
    const ending =
      callStatus === "succeeded" || callStatus === "failed" ? `it ${callStatus}` : "its result is not known";
    return `This call was already run once, and ${ending}. It was not run again. Do not repeat it.`;
  }
  const advice =
    code === "invalid_args"
      ? "Correct the arguments if you can."
      : "Do not retry it or work around the refusal.";
  return `This call was not run: ${reason}\n${advice}`;
}

export function editNotice({ reason }: { reason: string }): string {
  return (
    `A reviewer edited this call before it ran: ${reason}\n` +
    "The edited call replaces yours. Do not redo the original call or make up the difference."
  );
}
