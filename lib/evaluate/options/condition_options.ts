import { z } from "zod";
import { MAX_FRAME_SIDE } from "../../camera/spec.ts";
import { fields, word } from "../../input/mod.ts";
import { PRESETS } from "../../model/mod.ts";
import { frameSizeSchema, ROBOT_PRESETS } from "../../scene/mod.ts";
import {
  collectCommaList,
  collectList,
  collectTimedTexts,
  type OptionSpec,
  readFrameSize,
  readNumber,
  readSweep,
} from "./option.ts";
import { seconds, text, texts } from "./schemas.ts";

const MAX_INSTRUCTION_LENGTH = 2000;

const instruction = z.string().max(MAX_INSTRUCTION_LENGTH);

/** One value or a list of them. A list with only one distinct value is no sweep, and becomes that value. */
function sweep<T>(value: z.ZodType<T, T>, what: string): z.ZodType<T | readonly T[], T | readonly T[]> {
  const isValid = (given: unknown): boolean => z.array(value).min(1).safeParse([given].flat()).success;
  return z.custom<T | readonly T[]>(isValid, `must be ${what}`).transform((given) => {
    const values = [...new Set(z.array(value).parse([given].flat()))];
    return values.length === 1 ? values[0] : values;
  });
}

/** The options of `evaluate()` that set what the agents drive with, and what they are told. */
export const CONDITION_OPTIONS = {
  robots: {
    schema: texts,
    group: "conditions",
    flag: [
      "--robot <name|file>",
      `drive with ${
        Object.keys(ROBOT_PRESETS).join(", ")
      } or your own robot, in place of the scene's. Add +noise for typical noise, or +localized for that with a pose error of at most 6 cm. Repeat it for an arm each`,
    ],
    collect: collectList,
    stored: "fixed",
  },
  camera: {
    schema: frameSizeSchema.optional(),
    group: "conditions",
    flag: [
      "--camera <WxH>",
      `the size of the camera's frames, at most ${MAX_FRAME_SIDE} pixels a side (default: the robot's own, or 640x480)`,
    ],
    read: readFrameSize,
    stored: "fixed",
  },
  latency: {
    schema: sweep(z.union([z.number().min(0).max(600), word(["measured"])]), 'seconds from 0 to 600, or "measured"')
      .optional(),
    group: "conditions",
    flag: [
      "--latency <s|measured>",
      "the simulated seconds that each answer takes, from 0 to 600, or `measured` for the real time. A list such as 0.5,1,2 makes an arm of each (default: the world waits)",
    ],
    read: readSweep,
    stored: "fixed",
  },
  errorRate: {
    schema: sweep(z.number().min(0).max(1), "from 0 to 1").optional(),
    group: "conditions",
    flag: [
      "--error-rate <p>",
      "with --model scripted, the chance from 0 to 1 that the twin gets each answer wrong. A list such as 0,0.05,0.1 makes an arm of each",
    ],
    read: readSweep,
    stored: "fixed",
  },
  twinAnswers: {
    schema: z.array(text).min(1).transform((ids) => [...new Set(ids)].sort()).optional() as z.ZodType<
      readonly string[] | undefined,
      readonly string[] | undefined
    >,
    group: "conditions",
    flag: ["--twin-answers <id,id>", "have the twin answer these questions, and the model the rest"],
    collect: collectCommaList,
    stored: "fixed",
  },
  blind: {
    schema: z.boolean().optional(),
    group: "conditions",
    flag: [
      "--blind",
      "add each model again as the control ARM+blind, without its pictures or, in a search, the request",
    ],
    stored: "fixed",
  },
  instruction: {
    schema: instruction.optional(),
    group: "conditions",
    flag: [
      "--instruction <text>",
      `text of up to ${MAX_INSTRUCTION_LENGTH} characters to add to every question, or one of ${
        Object.keys(PRESETS).join(", ")
      }`,
    ],
    stored: "fixed",
    storedAs: "instructions",
  },
  instructionsAt: {
    schema: z.array(fields({ atS: z.number().min(0), text: instruction })).readonly().optional(),
    group: "conditions",
    flag: [
      "--instruction-at <s=text>",
      "change the instruction at this time in each episode. Empty text withdraws it, and the flag can be repeated",
    ],
    collect: collectTimedTexts,
    stored: "fixed",
    storedAs: "instructions",
  },
  agentTimeoutS: {
    schema: seconds.default(10),
    group: "conditions",
    flag: [
      "--agent-timeout <s>",
      "how long an agent may take to decide, apart from model calls (default: 10). If it is given, it also limits loading",
    ],
    read: readNumber,
  },
} satisfies Record<string, OptionSpec>;
