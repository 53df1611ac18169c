import type { ChatReply, ChatRequest, ModelRequest, Questions, Reply, Twin } from "../model/mod.ts";
import type { Random } from "../random/mod.ts";
import type { Robot } from "../scene/mod.ts";
import type { Channel, Observation } from "../sensors/mod.ts";

/** The name of a bundled task, such as `reach`, or of a user's task's file. */
export type TaskName = string;

/**
 * `Drive` is a command in the body frame. It is clamped to the robot's limits.
 *
 * @reference Actions
 */
export interface Drive {
  /** Names the action. */
  readonly kind: "drive";
  /** Positive forward. */
  readonly forwardMps: number;
  /** Positive to the left. */
  readonly turnRadps: number;
  /** Positive to the left; a differential robot ignores it. */
  readonly leftMps?: number;
  /** How long it runs, rounded up to whole steps; one step if left out. */
  readonly holdS?: number;
  /** Eases into it from the last command, changing each speed by at most this much a second. */
  readonly rampMps2?: number;
  /** The same for the turn rate. */
  readonly rampRadps2?: number;
  /** Has the next decision begin as this command does. That decision takes effect once the hold is over. */
  readonly overlaps?: boolean;
  /** In a search, the chance that it now gives each place, by id. It is graded and drawn, and steers nothing. */
  readonly chances?: Readonly<Record<string, number>>;
}

/** What an agent decides. `finish` and `give_up` end the episode where the robot stands. */
export type Action = (Drive | { readonly kind: "finish" } | { readonly kind: "give_up" }) & {
  /** Called with a fresh observation as the action is about to take effect. What it returns is done instead. */
  readonly recheck?: (observation: Observation) => Action;
};

/** Decides, again and again, through one episode. */
export type Policy<Need extends Channel = Channel> = (observation: Observation<Need>) => Action | Promise<Action>;

/** A bundled policy that lets a model call tools. */
export type ToolPolicy<Need extends Channel = Channel> = Policy<Need> & {
  /** The results of the last reply's calls, which no request carried. It is given the episode's last observation. */
  readonly lastResults: (observation: Observation<Need>) => string[];
};

/**
 * The `context` is what an agent's `start` is given.
 *
 * @reference Agents
 */
export interface Context<Options = Record<string, unknown>> {
  /** The body that it drives. */
  readonly robot: Robot;
  /** The length of one step. */
  readonly stepS: number;
  /**
   * The simulated time that each answer takes, or 0 where the world waits. Under `measured`, read each reply's
   * `latencyS`.
   */
  readonly latencyS: number | "measured";
  /** Draws from 0 to 1 in this episode's own seeded stream. */
  readonly random: Random;
  /** Its options, with their defaults. */
  readonly options: Options;
  /** Asks the model. The runner owns the key, the retries and the trace files. */
  readonly ask: <const Asked extends Questions>(request: ModelRequest<Asked>) => Promise<Reply<Asked>>;
  /** One turn with a chat model, in OpenAI's shapes. It shares the key, retries, caps and trace files of `ask`. */
  readonly chat: (request: ChatRequest) => Promise<ChatReply>;
  /** Marks the present decision in the recording with a word, such as `replan`. */
  readonly note: (event: string) => void;
}

/** The part of a zod object schema that naveval uses. */
export interface OptionsSchema<Options> {
  /** One schema for each option. */
  readonly shape: Readonly<Record<string, unknown>>;
  /** Checks options and fills in defaults. */
  parse(given: unknown): Options;
}

/**
 * An `Agent` is the default export of a file, and takes that file's name.
 *
 * @reference Agents
 */
export interface Agent<Need extends Channel = Channel, Options = Record<string, unknown>> {
  /** One line for `list`. */
  readonly description?: string;
  /**
   * The only channels that it receives. A function is given its options, the task's name, and the channels that give
   * that task's answer away.
   */
  readonly needs:
    | readonly Need[]
    | ((options: Options, task: TaskName, privileged: readonly Channel[]) => readonly Need[]);
  /** A `z.object` of what `--set` may change. */
  readonly options?: OptionsSchema<Options>;
  /** Makes a file in `agents/` run beside every other agent. */
  readonly isBaseline?: boolean;
  /** Makes a baseline drive every task, even one whose answer it must be told. */
  readonly isCeiling?: boolean;
  /**
   * The tasks that it can do. An agent of `search` or `object_nav` that is named also drives a user's task whose
   * plans are like theirs. Left out, it drives any case that it is asked to, and as a baseline those of each task
   * whose `goal` channel is not privileged.
   */
  readonly tasks?: readonly TaskName[];
  /** Says that it calls `ask`. An agent with a twin need not. */
  readonly asksModel?: boolean;
  /** Says that it calls `chat`. It is then run with chat models only, and has no twin. */
  readonly chats?: boolean;
  /** Answers a request from the request alone, as a server would, for `--model scripted`. It must be pure. */
  readonly twin?: Twin;
  /** Set by `variantOf`: a twin that was written for another state or other questions. While it is `twin`, results say so. */
  readonly inheritedTwin?: Twin;
  /** Whether the twin follows an operator's instruction. Left out, it follows none. */
  readonly twinFollows?: (instruction: string) => boolean;
  /** Called once for each episode. It returns the decision function, whose closure is the agent's memory. */
  start(context: Context<Options>): Policy<Need> | Promise<Policy<Need>>;
}

/** Adds types to an agent and changes nothing. */
export function defineAgent<const Need extends Channel, Options = Record<string, unknown>>(
  agent: Agent<Need, Options>,
): Agent<Need, Options> {
  return agent;
}
