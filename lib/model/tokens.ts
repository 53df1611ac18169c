import { Buffer } from "node:buffer";
import type { ModelRequest } from "./types.ts";

/** A request as its size is judged. For a chat model, its pictures are given as tokens. */
export interface SizedRequest extends ModelRequest {
  readonly pictureTokens?: number;
}

/** Even a tiny request to the hosted model bills about this. */
const BASE_TOKENS = 300;
/** A low estimate for a request's JSON; numbers take more tokens than this. */
const CHARACTERS_PER_TOKEN = 4;
/** Plain prose rarely packs more characters into a token. */
const MOST_CHARACTERS_PER_TOKEN = 5;
/** The thriftiest vision model that we know of bills one token for 32 × 32 pixels; this allows a third fewer. */
const PIXELS_PER_TOKEN = 1300;
/** Jev, the dearest by area, bills this many times as much. */
const LIKELY_TO_LEAST_IMAGE_TOKENS = 3.4;
/**
 * The least that a chat model's picture is estimated at. Gemini bills this for any size, and others less for a small
 * one.
 *
 * @reference Caps and costs
 */
const LEAST_CHAT_PICTURE_TOKENS = 1120;
/** About the most that a service bills, as it scales larger pictures down. */
const UNSIZED_PICTURE_TOKENS = 1600;
/** Tokenizers cut text into words, short numbers and runs of signs first, and each piece is at least one token. */
const PIECE = /[^\s\p{L}\p{N}]?\p{L}+|\p{N}{1,3}|[^\s\p{L}\p{N}]+/gu;
/** Servers leave out some keys, such as the questions' ids. */
const LEAST_SHARE_OF_PIECES = 0.85;

function pixelsOf(png: Uint8Array): number {
  const header = new DataView(png.buffer, png.byteOffset);
  return header.getUint32(16) * header.getUint32(20);
}

/** The caps and the audit each measure a request several times. */
const lengths = new WeakMap<ModelRequest, number>();

/** The characters of a request's text. */
export function lengthOf(request: ModelRequest): number {
  return lengths.getOrInsertComputed(request, ({ state, questions }) => JSON.stringify({ state, questions }).length);
}

function textTokens(request: ModelRequest): number {
  return Math.ceil(lengthOf(request) / CHARACTERS_PER_TOKEN);
}

function imageTokens({ images = {} }: ModelRequest): number {
  return Math.floor(Object.values(images).reduce((sum, png) => sum + pixelsOf(png), 0) / PIXELS_PER_TOKEN);
}

/** Counts keys and values only, since a server may lay them out without JSON's punctuation. */
function countPieces(value: unknown): number {
  if (!(value instanceof Object)) return String(value ?? "").match(PIECE)?.length ?? 0;
  const parts = Array.isArray(value) ? value : Object.entries(value).flat();
  return parts.reduce((sum: number, part) => sum + countPieces(part), 0);
}

/** The tokens that a request is likely to bill. Jev's tokenizer is not published. */
export function likelyTokens(request: SizedRequest): number {
  const forPictures = request.pictureTokens ?? LIKELY_TO_LEAST_IMAGE_TOKENS * imageTokens(request);
  return Math.round(BASE_TOKENS + 1.3 * textTokens(request) + forPictures);
}

/** The tokens that a chat model is likely to bill for the picture at an address. Only a PNG's data shows its size. */
export function chatPictureTokens(url: string): number {
  const header = url.match(/^data:image\/png;base64,([\w+/]{32})/)?.[1];
  if (!header) return UNSIZED_PICTURE_TOKENS;
  const byArea = LIKELY_TO_LEAST_IMAGE_TOKENS * pixelsOf(Buffer.from(header, "base64")) / PIXELS_PER_TOKEN;
  return Math.max(LEAST_CHAT_PICTURE_TOKENS, Math.round(byArea));
}

/** No tokenizer takes more than a token for each character, beside its template's. */
export function mostTextTokens(request: ModelRequest): number {
  return BASE_TOKENS + lengthOf(request);
}

/** Some servers ignore fields that they do not know. A bill too small for the images is the only sign of it. */
export function mayHaveDroppedImages(request: ModelRequest, inputTokens: number | null): boolean {
  const forImages = imageTokens(request);
  return forImages > 0 && (inputTokens ?? 0) < textTokens(request) + forImages;
}

/**
 * A request seems cut if the server counted fewer tokens than both one for {@link MOST_CHARACTERS_PER_TOKEN} characters
 * and {@link LEAST_SHARE_OF_PIECES} of its words, numbers and runs of signs. A cut that leaves the count above that
 * cannot be seen.
 *
 * @reference Model calls
 */
export function seemsCut(request: ModelRequest, inputTokens: number | null): boolean {
  if (!inputTokens || inputTokens >= lengthOf(request) / MOST_CHARACTERS_PER_TOKEN) return false;
  const questions = Object.values(request.questions).map(({ instructions, criteria }) => [instructions, criteria]);
  return inputTokens < LEAST_SHARE_OF_PIECES * countPieces([request.state, questions]);
}
