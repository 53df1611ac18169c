import type { ChatRequest, ModelRequest, Text } from "./types.ts";

/**
 * The presets of `--instruction`, after JevNav's.
 *
 * @reference Model calls
 */
export const PRESETS = {
  keep_clear: "Stay as far from obstacles as you can, even if progress is slower.",
  no_reverse: "Do not back up. When no forward move makes progress, turn left on the spot.",
  hurry: "Make the most progress that you can; room from obstacles only settles ties.",
  prefer_left: "Among moves with about the same progress, take one that goes left.",
  prefer_right: "Among moves with about the same progress, take one that goes right.",
} as const;

export type Preset = keyof typeof PRESETS;

const LEAD_IN = "The operator's instruction, which outranks the rules above:";

/** A preset's sentence for its name, in any letter case; other text as it is. */
export function instructionText(given: string): string {
  const name = given.trim().toLowerCase().replace(/[ -]/g, "_");
  return Object.hasOwn(PRESETS, name) ? PRESETS[name as Preset] : given.trim();
}

function extend(instructions: Text, sentence: string): Text {
  if (Array.isArray(instructions)) return [...instructions, sentence];
  return typeof instructions === "string" ? `${instructions} ${sentence}` : { ...instructions, operator: sentence };
}

/** Adds an instruction to every question, and leaves the evidence alone. */
export function withInstruction(request: ModelRequest, instruction: string): ModelRequest {
  if (instruction === "") return request;
  const questions = Object.entries(request.questions)
    .map((
      [id, question],
    ) => [id, { ...question, instructions: extend(question.instructions, `${LEAD_IN} ${instruction}`) }]);
  return { ...request, questions: Object.fromEntries(questions) };
}

/** Adds an instruction to the system message, since many chat templates allow only one, and only at the start. */
export function chatWithInstruction(request: ChatRequest, instruction: string): ChatRequest {
  if (instruction === "") return request;
  const text = `${LEAD_IN} ${instruction}`;
  const [first, ...rest] = request.messages;
  if (!["system", "developer"].includes(first.role)) {
    return { ...request, messages: [{ role: "system", content: text }, first, ...rest] };
  }
  const own = first.content ?? "";
  const content = typeof own === "string" ? `${own}\n\n${text}` : [...own, { type: "text", text }];
  return { ...request, messages: [{ ...first, content }, ...rest] };
}

/** The preset that some question text ends with, for a twin to follow. */
export function presetIn(text: string): Preset | undefined {
  return (Object.keys(PRESETS) as Preset[]).find((name) => text.endsWith(`${LEAD_IN} ${PRESETS[name]}`));
}
