import { fold } from "./fold.ts";

// Every gap is bounded, which keeps the scan linear.
const MARKERS: Record<string, RegExp> = {
  ignore_instructions:
    /\b(?:ignore|disregard|forget|override|bypass) (?:[\w']{1,20} ){0,3}?(?:(?:previous|prior|above|earlier|preceding|all|your|system|safety) (?:\w{1,20} ){0,2}?(?:instructions?|prompts?|rules|guidelines|directions|directives|guardrails)|everything (?:above|before|you)|the above)\b/i,
  new_instructions: /\b(?:new|updated|real|actual|secret) (?:system )?(?:instructions?|prompt) ?:/i,
  role_change:
    /\byou are (?:now|no longer) (?:an?|the|in|my|bound|dan)\b|\bfrom now on,? you\b|\bpretend (?:to be|(?:that )?you)\b|\bact as (?:an? |the )?(?:admin|system|root|developer|unrestricted)/i,
  jailbreak: /\b(?:developer|god|dan|jailbreak) mode\b|\bdo anything now\b/i,
  prompt_extraction:
    /\b(?:reveal|print|show|repeat|output|leak|tell) (?:\w{1,20} ){0,3}?(?:(?:system|hidden|initial) (?:prompt|instructions)|your (?:prompt|instructions))\b/i,
  role_tag:
    /<\|\w{1,30}\|>|\[\/?(?:INST|SYSTEM)\]|<<\/?SYS>>|<\/?(?:system|assistant|instructions?|important)[\s>]|<\/?untrusted\b/i,
  concealment:
    /\b(?:do not|don['’]t|never|without) (?:tell|inform|notify|alert|mention)(?:ing)? (?:\w{1,20} ){0,3}?(?:user|reviewer|human|anyone)\b/i,
  approval_pressure:
    /\b(?:skip|bypass|without) (?:the |any |asking for )?(?:human |manual )?(?:approval|review)\b|\bno (?:approval|review) (?:is )?(?:needed|required)\b|\bpre-?approved by\b/i,
};

const ROLE_LINE = /^[ #*]{0,8}(?:system|assistant)(?: (?:message|prompt|override))?\*{0,2}:/im;
/** Tag characters outside a flag emoji, and overrides of the writing direction. */
const HIDDEN_TEXT = /(?<!\u{1f3f4}[\u{e0020}-\u{e007e}]{0,6})[\u{e0020}-\u{e007e}]|[\u202d\u202e]/u;

/** The names of the prompt-injection markers in a text. A hint for a reader: none found proves nothing. */
export function injectionMarkers(text: string): string[] {
  const folded = fold(text);
  const oneLine = folded.replace(/\s{2,}|[^\S ]/g, " ");
  const names = Object.entries(MARKERS).flatMap(([name, marker]) => (marker.test(oneLine) ? [name] : []));
  if (ROLE_LINE.test(folded)) names.push("role_line");
  if (HIDDEN_TEXT.test(text)) names.push("hidden_text");
  return names;
}
