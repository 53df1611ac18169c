import { existsSync, readdirSync } from "node:fs";
import { join, sep } from "node:path";
import { z } from "zod";
import { quote, readBytes, readJson, refuse, validate, writeAtomically } from "../input/mod.ts";
import {
  type AttemptResponse,
  type ChatMessage,
  type ChatRequest,
  type ModelRequest,
  type RecordedAttempt,
  toJson,
  type Tool,
} from "../model/mod.ts";
import { filePictures, restorePictures } from "./chat_pictures.ts";
import { LOST_EPISODE, unlessDamaged, warnOfDamage } from "./damage.ts";
import { linesText } from "./json_lines.ts";
import { readRecording, readShadows, type RecordedCall, type Recording, type Shadow } from "./lines.ts";
import { RecordingWriter } from "./recording_writer.ts";

const requestSchema = z.custom<ModelRequest>(
  (body) => body instanceof Object && "state" in body && "questions" in body && body.questions instanceof Object,
  "must be a request with a state and questions",
);
const chatSchema: z.ZodType<ChatRequest> = z.object({
  messages: z.array(z.custom<ChatMessage>((message) => message instanceof Object)),
  tools: z.array(z.custom<Tool>((tool) => tool instanceof Object)).optional(),
});
const sentSchema = z.custom<object>((body) => body instanceof Object);
const responseSchema: z.ZodType<AttemptResponse> = z.union([
  z.object({ status: z.int(), latencyS: z.number(), body: z.unknown(), isDoubted: z.boolean().optional() }),
  z.object({ error: z.string(), latencyS: z.number() }),
]);

const LOST_CALL = "That call is left out; the scores do not depend on it";

function attemptFile(attempt: number, ending: string): string {
  return `${String(attempt).padStart(3, "0")}-${ending}`;
}

/** The name, in its episode's folder, of one of an attempt's pictures. */
export function imageFile(attempt: number, index: number): string {
  return attemptFile(attempt, `image${index ? `-${index + 1}` : ""}.png`);
}

/**
 * In an episode's folder, attempts are counted from `000`, failed or not. `NNN-request.json` is the body as it was
 * sent, and `NNN-image.png` its picture. A conversation's pictures are stored once each, as `picture-HASH.png`, and the
 * body has that name as their `url`. `NNN-response.json` is `{status, latencyS, body}`, or `{error, latencyS}` if no
 * reply came. `isDoubted` marks a reply that is not used, as the server may not have read the whole request.
 *
 * @reference Runs
 */
export class EpisodeFolder {
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  create(): void {
    Deno.mkdirSync(this.path, { recursive: true });
  }

  /** Undefined until the episode has a whole recording. */
  readRecording(): Recording | undefined {
    return this.#read("recording.jsonl", readRecording);
  }

  /** Names the files that are damaged, given what {@linkcode readRecording} made of the recording. */
  warnOfDamagedFiles(recording: Recording | undefined): void {
    const path = join(this.path, "recording.jsonl");
    if (!recording && existsSync(path)) warnOfDamage(`${quote(path)} is not whole. ${LOST_EPISODE}`);
    if (!recording || !this.hasAttempts) return;
    for (const call of recording.decisions.flatMap(({ calls = [] }) => calls)) {
      this.readRequest(call, call.images);
      this.readChat(call);
      this.#readCallFile(call.attempt, "response.json", responseSchema);
    }
  }

  recordingWriter(): RecordingWriter {
    return new RecordingWriter(join(this.path, "recording.jsonl"));
  }

  /** Whether it has a shadow for each decision of its recording. */
  hasShadowsFor(recording: Recording): boolean {
    return unlessDamaged(() => this.#wholeShadows(recording)) !== undefined;
  }

  /** None if the file is absent or damaged. */
  readShadows(recording: Recording): Shadow[] {
    const loss = "The episode is left out of the agreement figures until grade or eval --resume has rebuilt the file";
    return unlessDamaged(() => this.#wholeShadows(recording), loss) ?? [];
  }

  writeShadows(shadows: readonly Shadow[]): void {
    writeAtomically(join(this.path, "shadows.jsonl"), linesText(shadows));
  }

  /** The path of an attempt's request within its run. */
  requestFile(attempt: number): string {
    return this.#attemptPath(attempt, "request.json").split(sep).slice(-6).join("/");
  }

  /**
   * The state and questions behind a call; undefined for a chat, or if they are damaged or were not kept. Given their
   * names, it has its pictures.
   */
  readRequest({ attempt, chat }: RecordedCall, imageNames?: readonly string[]): ModelRequest | undefined {
    if (chat) return undefined;
    const path = ["asked.json", "request.json"].map((ending) => this.#attemptPath(attempt, ending)).find(existsSync);
    if (path === undefined) return undefined;
    return unlessDamaged(() => {
      const { state, questions } = validate(requestSchema, readJson(path), `read ${quote(path)}`);
      const images = imageNames?.map((name, i) => [name, this.readImage(attempt, i)]);
      return { state, questions, images: images && Object.fromEntries(images) };
    }, LOST_CALL);
  }

  /** The messages and tools that an agent gave in a call; undefined if it is no chat, or if its file is damaged. */
  readChat({ attempt, chat }: RecordedCall): ChatRequest | undefined {
    return chat && this.#readCallFile(attempt, this.#wasReworded(attempt) ? "asked.json" : "request.json", chatSchema);
  }

  get hasShadows(): boolean {
    return existsSync(join(this.path, "shadows.jsonl"));
  }

  /** Whether a call was sent in another form than its state and questions, which are then kept beside it. */
  wasReworded({ attempt }: RecordedCall): boolean {
    return this.#wasReworded(attempt);
  }

  get hasAttempts(): boolean {
    return existsSync(this.#attemptPath(0, "request.json"));
  }

  readImage(attempt: number, index: number): Uint8Array {
    return readBytes(this.#imagePath(attempt, index));
  }

  /** A picture by its file's name; undefined if it was not kept. */
  readPicture(file: string): Uint8Array | undefined {
    return this.#read(file, (path) => readBytes(path));
  }

  /** The size of all the pictures that its requests carried. */
  get pictureBytes(): number {
    const pictures = this.#read("", (path) => readdirSync(path))?.filter((name) => name.endsWith(".png")) ?? [];
    return pictures.reduce((total, name) => total + Deno.statSync(join(this.path, name)).size, 0);
  }

  /** The attempts that have both their files whole, in order. A kill or a full disk can leave one that has not. */
  readAttempts(): RecordedAttempt[] {
    const numbers = [...Deno.readDirSync(this.path)].flatMap(({ name }) =>
      name.match(/^(\d+)-response\.json$/)?.[1] ?? []
    );
    return numbers.map(Number).sort((a, b) => a - b).flatMap((number) => {
      const asked = this.#wasReworded(number) ? this.#readCallFile(number, "asked.json", sentSchema) : undefined;
      const sent = asked && "messages" in asked ? asked : this.#readCallFile(number, "request.json", sentSchema);
      const response = this.#readCallFile(number, "response.json", responseSchema);
      return sent && response ? [{ number, sent, response }] : [];
    });
  }

  writeRequest(attempt: number, sent: string, images: readonly Uint8Array[]): void {
    const body = images.length > 0 ? sent : this.#withPicturesFiled(sent);
    images.forEach((png, i) => Deno.writeFileSync(this.#imagePath(attempt, i), png));
    Deno.writeTextFileSync(this.#attemptPath(attempt, "request.json"), body);
  }

  writeAsked(attempt: number, request: ModelRequest | ChatRequest): void {
    const text = "messages" in request
      ? this.#withPicturesFiled(toJson(request))
      : toJson({ state: request.state, questions: request.questions });
    Deno.writeTextFileSync(this.#attemptPath(attempt, "asked.json"), text);
  }

  writeResponse(attempt: number, response: AttemptResponse): void {
    Deno.writeTextFileSync(this.#attemptPath(attempt, "response.json"), JSON.stringify(response));
  }

  #withPicturesFiled(text: string): string {
    const { body, files } = filePictures(text);
    for (const [name, png] of files) {
      if (!existsSync(join(this.path, name))) writeAtomically(join(this.path, name), png);
    }
    return body;
  }

  #wasReworded(attempt: number): boolean {
    return existsSync(this.#attemptPath(attempt, "asked.json"));
  }

  #readCallFile<T>(attempt: number, ending: string, schema: z.ZodType<T>): T | undefined {
    const path = this.#attemptPath(attempt, ending);
    return unlessDamaged(() => {
      const body = readJson(path);
      restorePictures(body, this.path);
      return validate(schema, body, `read ${quote(path)}`);
    }, LOST_CALL);
  }

  #wholeShadows({ decisions }: Recording): Shadow[] | undefined {
    return this.#read("shadows.jsonl", (path) => {
      const shadows = readShadows(path);
      if (shadows.length === decisions.length) return shadows;
      refuse(`use ${quote(path)}`, `it must have ${decisions.length} lines: it has ${shadows.length}`);
    });
  }

  #imagePath(attempt: number, index: number): string {
    return join(this.path, imageFile(attempt, index));
  }

  #attemptPath(attempt: number, ending: string): string {
    return join(this.path, attemptFile(attempt, ending));
  }

  #read<T>(name: string, read: (path: string) => T): T | undefined {
    const path = join(this.path, name);
    return existsSync(path) ? read(path) : undefined;
  }
}
