/** A conversation sends a picture again with each turn, so its stored requests name a file in the picture's place. */

import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { z } from "zod";
import { readBytes } from "../input/mod.ts";
import { type ChatMessage, PNG_URL_PREFIX } from "../model/mod.ts";

const SENT_PICTURE = /(?<="url":"|"input_image","image_url":")data:image\/png;base64,([\w+/=]+)(?=")/g;
const HASH_LENGTH = 16;
const filedPart = z.object({ image_url: z.object({ url: z.string().regex(/^picture-[\da-f]{16}\.png$/) }) });

/** A request's body with each picture replaced by a file's name, and those files. */
export function filePictures(sent: string): { body: string; files: Map<string, Uint8Array> } {
  const files = new Map<string, Uint8Array>();
  const body = sent.replace(SENT_PICTURE, (field, data) => {
    const png = Buffer.from(data, "base64");
    if (png.toString("base64") !== data) return field;
    const name = `picture-${createHash("sha256").update(png).digest("hex").slice(0, HASH_LENGTH)}.png`;
    files.set(name, png);
    return name;
  });
  return { body, files };
}

/** The names of the files that hold some messages' pictures. */
export function pictureFilesOf(messages: readonly ChatMessage[]): string[] {
  return [...filePictures(JSON.stringify(messages)).files.keys()];
}

/** Puts the pictures back into a stored body, from the files in a folder. */
export function restorePictures(body: unknown, folder: string): void {
  const messages = (body as { messages?: unknown } | null)?.messages;
  if (!Array.isArray(messages)) return;
  for (const part of messages.flatMap((message) => message?.content)) {
    if (!filedPart.safeParse(part).success) continue;
    part.image_url.url = PNG_URL_PREFIX + readBytes(join(folder, part.image_url.url)).toBase64();
  }
}
