import { z } from "zod";
import type { Context, Observation } from "../../agent/mod.ts";
import type { ChatReply, Reply } from "../../model/mod.ts";
import type { RandomState } from "../../random/mod.ts";
import type { Changes } from "../codec/changes.ts";

const optionDefault = z.union([
  z.string(),
  z.number(),
  z.boolean(),
  z.null(),
  z.array(z.unknown()),
  z.record(z.string(), z.unknown()),
]);

/**
 * The first message of an agent in another process, of type `agent`.
 *
 * @reference Protocol
 */
const introduction = z.object({
  type: z.literal("agent"),
  /** By default that of the script or program that the command runs. */
  name: z.string().trim().min(1).max(100).optional(),
  /** One line for `list`. */
  description: z.string().optional(),
  /** The channels that it is sent. */
  needs: z.array(z.string()),
  /** Each option's default. `--set` takes values of the same type. */
  options: z.record(z.string(), optionDefault).default({}),
  /** Says that it sends `ask`. */
  asksModel: z.boolean().optional(),
  /** Says that it sends `chat`. */
  chats: z.boolean().optional(),
  /** Asks to be sent no unchanging part of an observation twice, in any channel. */
  readsConstants: z.boolean().optional(),
  /** The files whose change should stop a resume. */
  sources: z.array(z.string()).default([]),
});

/** What an agent in another thread or process may say. docs/protocol.md describes both directions. */
export const agentMessageSchema = z.discriminatedUnion("type", [
  introduction,
  z.object({ type: z.literal("action"), action: z.unknown(), hasRecheck: z.boolean().optional() }),
  z.object({ type: z.literal(["ask", "chat"]), id: z.number().optional(), request: z.unknown() }),
  z.object({ type: z.literal("note"), event: z.string() }),
  z.object({ type: z.literal("fault"), message: z.string() }),
  z.object({ type: z.literal("in_start"), value: z.boolean() }),
]);

export const AGENT_MESSAGE_TYPES: readonly unknown[] = agentMessageSchema.options.flatMap(({ shape }) => [
  ...shape.type.values,
]);

export type Introduction = z.infer<typeof introduction>;
export type AgentMessage = z.infer<typeof agentMessageSchema>;

/** What the runner says to it. */
export type RunnerMessage =
  | { readonly type: "start"; readonly randomState: RandomState }
    & Pick<Context, "robot" | "stepS" | "latencyS" | "options">
  | { readonly type: "observation" | "recheck" } & Changes
  | { readonly type: "reply"; readonly id?: number; readonly reply: Reply | ChatReply };

/** Leaves out the three parts that docs/protocol.md names, for a program that does not read constants. */
export function plainEncoder(): (observation: Observation) => Changes {
  let last: Partial<Observation> = {};
  return (whole) => {
    const { map, seen, scan } = whole;
    const observation = {
      ...whole,
      map: last.map ? undefined : map,
      seen: seen?.slice(last.seen?.length),
      scan: scan && scan.anglesRad === last.scan?.anglesRad ? { ...scan, anglesRad: undefined } : scan,
    };
    last = whole;
    return { observation };
  };
}

/** The agent could not be had. Its episode is missing data, never a score. */
export class AgentLost extends Error {}

/** A line to one running copy of an agent. */
export interface Link {
  /** Hears each message, and at last the loss of the link. */
  listener: (message: AgentMessage | AgentLost) => void;
  /** Marks what the copy prints: the episode that it is driving. */
  label?: string;
  /** As its introduction says. */
  readsConstants?: boolean;
  send(message: RunnerMessage): void;
  /** Lets an idle copy end by itself, so that it can save its logs. */
  finish?(): Promise<void>;
  close(): void;
}
