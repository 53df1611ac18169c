import { z } from "zod";

const partSchema = z.object({ type: z.string().optional(), text: z.unknown().optional() });

/** A message's `content` as text. Of a list of parts, it takes the text ones, and so leaves out any thinking. */
export const contentSchema = z.union([
  z.string(),
  z.array(partSchema).transform((parts) =>
    parts.filter(({ type = "text" }) => ["text", "output_text"].includes(type)).map(({ text }) => text ?? "").join("")
  ),
]).nullish().transform((text) => text ?? "");

const REASONING_START = /<(?:think|thinking|thought)>|\[THINK\]/;
const REASONING_END = /<\/(?:think|thinking|thought)>|\[\/THINK\]/;
const FENCE = /^\s*```(json)?|```\s*$/gi;
const FENCED_BLOCK = /```(?:json)?(.*?)```/is;
const OBJECT_START = /\{\s*"/;

/** A template may open the reasoning itself, and a reply that was cut short may never close it. */
export function withoutReasoning(content: string): string {
  return content.split(REASONING_END).at(-1)!.split(REASONING_START)[0];
}

/** The object that is the whole of a text, apart from a code fence. */
export function wholeObject(text: string): Record<string, unknown> | undefined {
  try {
    return { ...JSON.parse(text.replace(FENCE, "")) };
  } catch {
    return undefined;
  }
}

/** The one object that stands among other words. Of two, either could be a draft, so neither is taken. */
export function soleObject(text: string): Record<string, unknown> | undefined {
  const [block, fenced] = text.match(FENCED_BLOCK) ?? [];
  if (block && !OBJECT_START.test(text.replace(block, ""))) return wholeObject(fenced);
  const start = text.search(OBJECT_START);
  return start < 0 ? undefined : wholeObject(text.slice(start, text.lastIndexOf("}") + 1));
}
