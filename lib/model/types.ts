/** Text for the model, or JSON that holds text. */
export type Text = string | object;

/** Asks for one of several options. */
export interface ChoiceQuestion {
  /** Names the kind of question. */
  readonly type: "choice";
  /** What to decide. */
  readonly instructions: Text;
  /** Each option's key and what it means. */
  readonly criteria: Readonly<Record<string, Text | null>>;
}

/** Asks whether something holds. */
export interface NoulQuestion {
  /** Names the kind of question. */
  readonly type: "noul";
  /** What to decide. */
  readonly instructions: Text;
  /** What yes and no mean. */
  readonly criteria?: { readonly true?: Text; readonly false?: Text };
}

/** Asks for a level on a scale. */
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

/** What an agent asks. The runner adds the model's name. */
export interface ModelRequest<Asked extends Questions = Questions> {
  /** The evidence. */
  readonly state: Text;
  /** What to decide from it. */
  readonly questions: Asked;
  /** PNG files by name. Each name must occur in the state's text. */
  readonly images?: Readonly<Record<string, Uint8Array>>;
}

/** The answer to a choice. */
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

/** The answer to a noul. */
export interface NoulAnswer {
  /** Names the kind of answer. */
  readonly type: "noul";
  /** The probability of yes. */
  readonly noul: number;
}

/** The answer to a score. */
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

/** A checked reply. */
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
