import { existsSync } from "node:fs";
import { join } from "node:path";
import { readJson, readText, writeWhole } from "../input/mod.ts";
import type { ModelRequest, Outcome } from "../model/mod.ts";
import { linesText, parseRecording, parseShadows, type Recording, recordingText, type Shadow } from "./lines.ts";

const MAX_RECORDING_BYTES = 500 * 2 ** 20;

/** The files of one episode. */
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
    return this.#read("recording.jsonl", parseRecording);
  }

  writeRecording(recording: Recording): void {
    writeWhole(join(this.path, "recording.jsonl"), recordingText(recording));
  }

  readShadows(): Shadow[] | undefined {
    return this.#read("shadows.jsonl", parseShadows);
  }

  writeShadows(shadows: readonly Shadow[]): void {
    writeWhole(join(this.path, "shadows.jsonl"), linesText(shadows));
  }

  /** Undefined in a run without traces. */
  readRequest(attempt: number): ModelRequest | undefined {
    const path = this.#attemptPath(attempt, "request.json");
    return existsSync(path) ? readJson(path) as ModelRequest : undefined;
  }

  writeRequest(attempt: number, body: string, images: readonly Uint8Array[]): void {
    images.forEach((png, i) => Deno.writeFileSync(this.#attemptPath(attempt, `image${i ? `-${i + 1}` : ""}.png`), png));
    Deno.writeTextFileSync(this.#attemptPath(attempt, "request.json"), body);
  }

  writeResponse(attempt: number, outcome: Outcome): void {
    Deno.writeTextFileSync(this.#attemptPath(attempt, "response.json"), JSON.stringify(outcome));
  }

  #attemptPath(attempt: number, ending: string): string {
    return join(this.path, `${String(attempt).padStart(3, "0")}-${ending}`);
  }

  #read<T>(name: string, parse: (text: string, file: string) => T): T | undefined {
    const path = join(this.path, name);
    return existsSync(path) ? parse(readText(path, MAX_RECORDING_BYTES), path) : undefined;
  }
}
