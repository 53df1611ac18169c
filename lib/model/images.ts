import type { ModelRequest } from "./types.ts";

export const IMAGE_FORMS = ["assets", "images", "data-urls"] as const;

/** How a server takes images: hosted Jev's `assets`, or an `images` list of bare base64 or of data URLs. */
export type ImageForm = typeof IMAGE_FORMS[number];

export const IMAGES_HEADER = "TypeSafe-Danger-Zone-Images";

/** Text takes at least a token for so many characters. */
const CHARACTERS_PER_TOKEN = 4;
/** The thriftiest vision model that we know of bills one token for 32 × 32 pixels; this allows a third fewer. */
const PIXELS_PER_TOKEN = 1300;

/** The fields that carry a request's images. */
export function imageFields({ images = {} }: ModelRequest, form: ImageForm): object {
  const encoded = Object.entries(images).map(([name, png]) => [name, png.toBase64()]);
  if (encoded.length === 0) return {};
  if (form !== "assets") {
    return { images: encoded.map(([, data]) => form === "images" ? data : `data:image/png;base64,${data}`) };
  }
  return {
    assets: Object.fromEntries(
      encoded.map(([name, data_base64]) => [name, { type: "image", format: "png", data_base64 }]),
    ),
  };
}

function pixelsOf(png: Uint8Array): number {
  const header = new DataView(png.buffer, png.byteOffset);
  return header.getUint32(16) * header.getUint32(20);
}

/** A low estimate of what a request bills, images aside. */
export function textTokens({ state, questions }: ModelRequest): number {
  return Math.ceil(JSON.stringify({ state, questions }).length / CHARACTERS_PER_TOKEN);
}

export function imageTokens({ images = {} }: ModelRequest): number {
  return Math.floor(Object.values(images).reduce((sum, png) => sum + pixelsOf(png), 0) / PIXELS_PER_TOKEN);
}

/** Some servers ignore fields that they do not know. A bill too small for the images is the only sign of it. */
export function mayHaveDroppedImages(request: ModelRequest, inputTokens: number | null): boolean {
  const forImages = imageTokens(request);
  return forImages > 0 && (inputTokens ?? 0) < textTokens(request) + forImages;
}
