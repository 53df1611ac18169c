import { PNG_URL_PREFIX } from "./images.ts";
import { encodePng } from "./png.ts";
import type { ChatRequest, ContentPart, ModelRequest } from "./types.ts";

/**
 * The side in pixels of a blind control's grey picture. It is large enough for any vision model to count tokens for it.
 *
 * @reference Runs
 */
const GREY_SIDE = 336;
const GREY_LEVEL = 128;

let greyPng: Uint8Array | undefined;

/** The one picture that stands in for any other. */
export function greyPicture(): Uint8Array {
  const row = new Uint8Array(3 * GREY_SIDE).fill(GREY_LEVEL);
  greyPng ??= encodePng(GREY_SIDE, GREY_SIDE, () => row);
  return greyPng;
}

export function greyPart(): ContentPart {
  return { type: "image_url", image_url: { url: PNG_URL_PREFIX + greyPicture().toBase64() } };
}

export function isPicture({ type }: ContentPart): boolean {
  return type.includes("image");
}

export function countPictures(request: ModelRequest | ChatRequest): number {
  if (!("messages" in request)) return Object.keys(request.images ?? {}).length;
  return request.messages.flatMap(({ content }) => typeof content === "string" ? [] : content ?? [])
    .filter(isPicture).length;
}

/** The request with the grey picture under each picture's name. */
export function withGreyPictures(request: ModelRequest): ModelRequest {
  if (!request.images) return request;
  return { ...request, images: Object.fromEntries(Object.keys(request.images).map((name) => [name, greyPicture()])) };
}

/** The conversation with another part in each picture's place. */
export function withPicturesAs(request: ChatRequest, standIn: ContentPart): ChatRequest {
  const messages = request.messages.map((message) => {
    const { content } = message;
    if (!content || typeof content === "string") return message;
    return { ...message, content: content.map((part) => isPicture(part) ? standIn : part) };
  });
  return { ...request, messages };
}
