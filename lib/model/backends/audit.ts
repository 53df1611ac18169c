import {
  asString,
  type ChatRequest,
  countPictures,
  greyPicture,
  lengthOf,
  mayHaveDroppedImages,
  type ModelRequest,
  mostTextTokens,
  type Questions,
  seemsCut,
  type Text,
  textOf,
  withGreyPictures,
} from "../mod.ts";

/** Sends a request only to learn how many tokens the server counts in it. */
export type Probe = (request: ModelRequest) => Promise<number | null>;

/** What a server left out of a request: some of its text, or else its pictures. */
export interface Fault {
  readonly isCut: boolean;
  readonly reason: string;
}

/** No model's context is this small, so a count below it is a placeholder. */
const LEAST_CONTEXT_TOKENS = 128;
/** Half of the least that any vision model that we know of takes for a picture. */
const LEAST_PICTURE_TOKENS = 32;
/** Requests this much longer than one that was read whole are not probed again. */
const LENGTH_SLACK = 1.1;

function freshMark(): string {
  return crypto.randomUUID().slice(0, 8);
}

/** The conversation with something new at the start of each message to the model, so that no cache can hold it. */
export function uncachedChat({ messages, tools }: ChatRequest): ChatRequest {
  const mark = freshMark();
  const marked = messages.map((message) => {
    const { role, content } = message;
    if (role === "assistant" || !content) return message;
    return {
      ...message,
      content: typeof content === "string" ? `${mark} ${content}` : [{ type: "text", text: mark }, ...content],
    };
  });
  return { messages: marked, tools };
}

/** What any server must count of a conversation. A template may drop the thinking in the model's own earlier turns. */
export function promptOf(request: ChatRequest): ModelRequest {
  const state = request.messages.filter(({ role }) => role !== "assistant").map(textOf).join("\n");
  return { state, questions: {}, images: countPictures(request) > 0 ? { picture: greyPicture() } : undefined };
}

/** The request with something new at the start of each of its texts, so that no cache can hold any of them. */
function uncached({ state, questions, images }: ModelRequest): ModelRequest {
  const mark = freshMark();
  const marked = (text: Text | null | undefined): string | null => text ? `${mark} ${asString(text)}` : null;
  const entries = Object.entries(questions).map(([id, { instructions, criteria, type }]) => {
    const options = Object.entries(criteria ?? {}).map(([key, text]) => [key, marked(text as Text | null)]);
    const own = type === "choice" ? Object.fromEntries(options) : criteria;
    return [id, { type, instructions: marked(instructions) ?? mark, criteria: own }];
  });
  return { state: marked(state) ?? mark, questions: Object.fromEntries(entries) as Questions, images };
}

/**
 * Too low a count of tokens is the only sign that a server cut a request, but some servers count only what they had not
 * cached. So a doubted request is sent again with a random mark before each text, and judged by that count. A count
 * below {@link LEAST_CONTEXT_TOKENS} is taken as a placeholder. Unless the count is more than the text alone could
 * take, one request is also sent again without its pictures, and the count must fall. Where a server counts no tokens,
 * the decisions count in `unconfirmedImages`.
 *
 * @reference Model calls
 */
export class Audit {
  #highestCount = 0;
  #wholeUpToLength = 0;
  #cutFromLength = Infinity;
  #seesPictures: boolean | undefined;
  /** Whether a probe has shown that the server's count is the same whatever is sent. */
  hasFixedCount = false;
  #last: Promise<unknown> = Promise.resolve();

  /** Whether a reply with this count must wait for {@linkcode faultIn} before it is used. */
  doubts(request: ModelRequest, count: number | null): boolean {
    this.#highestCount = Math.max(this.#highestCount, count ?? 0);
    return this.doubtsText(request, count) || this.#doubtsPictures(request, count);
  }

  /** What the server left out, if anything. Doubts are settled one at a time, since one may settle the next. */
  faultIn(request: ModelRequest, count: number, probe: Probe): Promise<Fault | undefined> {
    const checking = this.#last.then(async () => {
      if (this.doubtsText(request, count) && await this.#isCut(request, probe)) {
        const counted = `the server cut the request, and counted only ${count} tokens of it`;
        return { isCut: true, reason: `${counted}: give the server a larger context` };
      }
      if (this.#doubtsPictures(request, count) && await this.#dropsPictures(request, count, probe)) {
        const counted = "the server counted no tokens for its pictures, so the model did not see them";
        return { isCut: false, reason: `${counted}: choose a model that sees, or check --image-form` };
      }
      return undefined;
    });
    this.#last = checking.catch(() => {});
    return checking;
  }

  protected doubtsText(request: ModelRequest, count: number | null): boolean {
    // A cut leaves the whole context, or in Ollama half of it, so a far lower count than before comes from a cache.
    const couldBeContext = count !== null && count >= Math.max(LEAST_CONTEXT_TOKENS, 0.4 * this.#highestCount);
    return couldBeContext && seemsCut(request, count) && lengthOf(request) > this.#wholeUpToLength;
  }

  protected mostTextTokens(request: ModelRequest): number {
    return mostTextTokens(request);
  }

  /** A count that other text does not move can be judged only by its size. */
  protected isTooLowForPictures(request: ModelRequest, count: number): boolean {
    return mayHaveDroppedImages(request, count);
  }

  #doubtsPictures(request: ModelRequest, count: number | null): boolean {
    if (!count || countPictures(request) === 0) return false;
    if (count > this.mostTextTokens(request)) this.#seesPictures ??= true;
    return this.#seesPictures !== true;
  }

  async #isCut(request: ModelRequest, probe: Probe): Promise<boolean> {
    const length = lengthOf(request);
    if (length >= this.#cutFromLength) return true;
    const isCut = seemsCut(request, await probe(uncached(request)));
    if (isCut) this.#cutFromLength = length;
    else this.#wholeUpToLength = length * LENGTH_SLACK;
    return isCut;
  }

  async #dropsPictures(request: ModelRequest, count: number, probe: Probe): Promise<boolean> {
    if (this.#seesPictures !== undefined) return !this.#seesPictures;
    const without = await probe(uncached({ ...request, images: undefined })) ?? 0;
    const leastCount = without + LEAST_PICTURE_TOKENS * countPictures(request);
    // A small crop may take only a few tokens, so the last word goes to pictures of a fair size.
    const withPictures = count >= leastCount ? count : await probe(uncached(withGreyPictures(request))) ?? 0;
    this.hasFixedCount = without === count && withPictures === count;
    this.#seesPictures = this.hasFixedCount ? !this.isTooLowForPictures(request, count) : withPictures >= leastCount;
    return !this.#seesPictures;
  }
}

/**
 * A conversation is checked for cuts and dropped pictures too, by all but the model's own messages, once the server has
 * given two different counts. A count that never moves is taken as a placeholder.
 *
 * @reference Model calls
 */
export class ChatAudit extends Audit {
  #firstCount: number | undefined;
  #hasCountMoved = false;

  override doubts(request: ModelRequest, count: number | null): boolean {
    if (!count) return false;
    this.#firstCount ??= count;
    this.#hasCountMoved ||= count !== this.#firstCount;
    return super.doubts(request, count);
  }

  protected override doubtsText(request: ModelRequest, count: number | null): boolean {
    return this.#hasCountMoved && super.doubtsText(request, count);
  }

  /** The tools and the model's own turns are counted too, so no count shows a picture by its size alone. */
  protected override mostTextTokens(): number {
    return Infinity;
  }

  protected override isTooLowForPictures(): boolean {
    return false;
  }
}
