/** A `note` says what could not be checked, or is worth knowing. */
export type Level = "ok" | "note" | "warning" | "failure";

export type Finding = { level: Level; text: string; fix?: string };

export const ok = (text: string): Finding => ({ level: "ok", text });
export const note = (text: string): Finding => ({ level: "note", text });
export const warning = (text: string, fix: string): Finding => ({ level: "warning", text, fix });
export const failure = (text: string, fix: string): Finding => ({ level: "failure", text, fix });

export type Findings = AsyncIterable<Finding> | Iterable<Finding>;
