/** Text for the model, or JSON that holds text. */
export type Text = string | object;

/**
 * A `choice` asks for one of several options.
 *
 * @reference Questions and answers
 */
export interface ChoiceQuestion {
  /** Names the kind of question. */
  readonly type: "choice";
  /** What to decide. */
  readonly instructions: Text;
  /** Each option's key and what it means. */
  readonly criteria: Readonly<Record<string, Text | null>>;
}

/**
 * A `noul` asks whether something holds.
 *
 * @reference Questions and answers
 */
export interface NoulQuestion {
  /** Names the kind of question. */
  readonly type: "noul";
  /** What to decide. */
  readonly instructions: Text;
  /** What yes and no mean. */
  readonly criteria?: { readonly true?: Text; readonly false?: Text };
}

/**
 * A `score` asks for a level on a scale.
 *
 * @reference Questions and answers
 */
export interface ScoreQuestion {
  /** Names the kind of question. */
  readonly type: "score";
  /** What to decide. */
  readonly instructions: Text;
  /** The levels, lowest first. */
  readonly criteria: readonly Text[];
}

/** Questions by their ids. */
export type Questions = Readonly<Record<string, ChoiceQuestion | NoulQuestion | ScoreQuestion>>;

/**
 * The request that an agent passes to `ask`.
 *
 * @reference Questions and answers
 */
export interface ModelRequest<Asked extends Questions = Questions> {
  /** The evidence. */
  readonly state: Text;
  /** What to decide from it. */
  readonly questions: Asked;
  /** PNG files by name. Each name must occur in the state's text. */
  readonly images?: Readonly<Record<string, Uint8Array>>;
}

/**
 * The answer to a choice.
 *
 * @reference Questions and answers
 */
export interface ChoiceAnswer {
  /** Names the kind of answer. */
  readonly type: "choice";
  /** One of the keys that were offered. */
  readonly choice: string;
  /** For every offered key, summing to 1. */
  readonly probabilities: Readonly<Record<string, number>>;
  /** (top probability - 1/n) / (1 - 1/n), worked out here because servers differ in what they mean by it. */
  readonly confidence: number;
}

/**
 * The answer to a noul.
 *
 * @reference Questions and answers
 */
export interface NoulAnswer {
  /** Names the kind of answer. */
  readonly type: "noul";
  /** The probability of yes. */
  readonly noul: number;
}

/**
 * The answer to a score.
 *
 * @reference Questions and answers
 */
export interface ScoreAnswer {
  /** Names the kind of answer. */
  readonly type: "score";
  /** The expected level, counted from 0. */
  readonly score: number;
}

/** An answer of the matching kind for each question. */
export type Answers<Asked extends Questions = Questions> = {
  readonly [Id in keyof Asked]: Extract<ChoiceAnswer | NoulAnswer | ScoreAnswer, { type: Asked[Id]["type"] }>;
};

/**
 * The reply that `ask` resolves to.
 *
 * @reference Questions and answers
 */
export interface Reply<Asked extends Questions = Questions> {
  /** The version that answered. */
  readonly model: string;
  /** One for every question. */
  readonly answers: Answers<Asked>;
  /** The time that it took. An agent is told the simulated time, which is 0 where the world waits. */
  readonly latencyS: number;
}

/** A scripted stand-in for the model: it answers from the request alone. */
export type Twin = (request: ModelRequest) => Answers;

/** A piece of a message's content, such as `{type: "text", text}`. */
export interface ContentPart {
  /** Names the kind of piece. */
  readonly type: string;
  /** Whatever that kind has. */
  readonly [field: string]: unknown;
}

/** A function that the model may call, in OpenAI's shape. */
export interface Tool {
  /** Always `function`. */
  readonly type: string;
  /** Its name, what it does, and a JSON Schema of its arguments. */
  readonly function: {
    readonly name: string;
    readonly description?: string;
    readonly parameters?: object;
    readonly strict?: boolean | null;
  };
}

/**
 * Each of a reply's `tool_calls`. Whether the tool exists is for the agent to check.
 *
 * @reference Chat
 */
export interface ToolCall {
  /** What the result gives as its `tool_call_id`. naveval makes one up if the server gave none. */
  readonly id: string;
  /** Names the kind of call. */
  readonly type: "function";
  /** The arguments are text as the model wrote it, which may not be JSON. Null or empty arguments become `{}`. */
  readonly function: { readonly name: string; readonly arguments: string };
}

/** One message of a conversation, in OpenAI's shape. */
export interface ChatMessage {
  /** `system`, `user`, `assistant` or `tool`. */
  readonly role: string;
  /** What it says. */
  readonly content?: string | readonly ContentPart[] | null;
  /** The tools that the assistant calls, in order. */
  readonly tool_calls?: readonly ToolCall[] | null;
  /** The call whose result a tool's message is. */
  readonly tool_call_id?: string;
  /** Any other field is passed on as it is. */
  readonly [field: string]: unknown;
}

/**
 * A reply's `message` has `content`, `tool_calls` and every other field that the server sent. Send it back whole, as
 * some servers need their reasoning fields.
 *
 * @reference Chat
 */
export interface AssistantMessage extends ChatMessage {
  /** Names the speaker. */
  readonly role: "assistant";
  /** Set where the server could not read a tool call that the model wrote. `content` is then what it wrote, if known. */
  readonly unread_call?: boolean;
}

/**
 * The request that an agent passes to `chat`, in OpenAI's shapes. Set other fields, such as `tool_choice`, with
 * `extraBody` in a models file.
 *
 * @reference Chat
 */
export interface ChatRequest {
  /** The conversation so far. */
  readonly messages: readonly ChatMessage[];
  /** What the model may call. */
  readonly tools?: readonly Tool[];
}

/**
 * The reply that `chat` resolves to.
 *
 * @reference Chat
 */
export interface ChatReply {
  /** The version that answered. */
  readonly model: string;
  /** What it said, and the tools that it calls. */
  readonly message: AssistantMessage;
  /** The time that it took. An agent is told the simulated time, which is 0 where the world waits. */
  readonly latencyS: number;
}
