import { Buffer } from "node:buffer";
import { badInput, messageOf, quote, readBytes } from "../input/mod.ts";
import { SCENE_LIMITS } from "../scene/mod.ts";

/** Pixels as 8-bit red, green, blue and alpha, top row first. */
export interface Image {
  readonly width: number;
  readonly height: number;
  readonly rgba: Uint8Array;
}

/** Room for the largest grid at four bytes to a pixel. */
const MAX_IMAGE_BYTES = 128 * 2 ** 20;
const MAX_HEADER_BYTES = 2 ** 16;
const TRUNCATED = "it is cut short";
const PGM_GAP = String.raw`(?:\s|#[^\r\n]*[\r\n])+`;
const PGM_HEADER = new RegExp(String.raw`^P[25]${PGM_GAP}(\d+)${PGM_GAP}(\d+)${PGM_GAP}(\d+)(?:#[^\r\n]*)?\s`);

function whiteImage(width: number, height: number): Image {
  if (width < 1 || height < 1 || width * height > SCENE_LIMITS.gridCells) {
    throw new RangeError(`it must have 1 to ${SCENE_LIMITS.gridCells} pixels, and has ${width} x ${height}`);
  }
  return { width, height, rgba: new Uint8Array(4 * width * height).fill(255) };
}

/** Reads the numbers of a plain PGM one by one, as splitting a large map's text would take gigabytes. */
function plainSamples(bytes: Buffer, start: number): () => number {
  const text = bytes.toString("latin1", start);
  const token = /#[^\r\n]*|[^\s#]+/g;
  return () => {
    let found = token.exec(text);
    while (found?.[0][0] === "#") found = token.exec(text);
    if (!found) throw new RangeError(TRUNCATED);
    if (!/^\d+$/.test(found[0])) throw new SyntaxError(`a pixel must be a whole number, and one is ${quote(found[0])}`);
    return Number(found[0]);
  };
}

function binarySamples(bytes: Buffer, start: number, count: number, sampleBytes: number): () => number {
  const needed = count * sampleBytes;
  const held = bytes.length - start;
  if (held < needed) throw new RangeError(`${TRUNCATED}, with ${held} of ${needed} bytes of pixels`);
  // One byte ends the header, so only the length tells the LF of a CRLF from a first pixel of 10.
  const isCrlf = bytes[start - 1] === 13 && bytes[start] === 10 && held > needed;
  let at = start + Number(isCrlf);
  if (!/^(\r?\n)?$/.test(bytes.toString("latin1", at + needed, at + needed + 3))) {
    throw new RangeError(`its header promises ${needed} bytes of pixels, and ${bytes.length - at} follow`);
  }
  return sampleBytes === 1 ? () => bytes[at++] : () => bytes[at++] << 8 | bytes[at++];
}

function decodePgm(bytes: Buffer): Image {
  const header = PGM_HEADER.exec(bytes.toString("latin1", 0, MAX_HEADER_BYTES));
  if (!header) throw new SyntaxError("its PGM header is cut short, or lacks the width, height or greatest value");
  const [width, height, most] = header.slice(1).map(Number);
  if (most < 1 || most > 65535) throw new RangeError(`its greatest value must be 1 to 65535, and is ${most}`);
  const image = whiteImage(width, height);
  const { rgba } = image;
  const next = header[0].startsWith("P2")
    ? plainSamples(bytes, header[0].length)
    : binarySamples(bytes, header[0].length, width * height, most > 255 ? 2 : 1);
  for (let at = 0; at < rgba.length; at += 4) {
    const sample = next();
    if (sample > most) throw new RangeError(`a pixel is ${sample}, above the header's greatest value of ${most}`);
    const shade = Math.round(sample * 255 / most);
    for (let channel = 0; channel < 3; channel++) rgba[at + channel] = shade;
  }
  return image;
}

/** A sample of at most 8 bits, from a row that packs them from the high bit down. */
function packedSample(data: ArrayLike<number>, rowStart: number, column: number, depth: number): number {
  const bit = column * depth;
  return data[rowStart + (bit >> 3)] >> (8 - depth - (bit & 7)) & (1 << depth) - 1;
}

function paint(rgba: Uint8Array, at: number, palette: readonly number[][], index: number): void {
  if (index >= palette.length) throw new RangeError(`a pixel has colour ${index}, which its palette lacks`);
  rgba.set(palette[index], at);
}

async function decodePng(bytes: Buffer): Promise<Image> {
  if (bytes.length < 33) throw new RangeError(TRUNCATED);
  const image = whiteImage(bytes.readUInt32BE(16), bytes.readUInt32BE(20));
  const { width, height, rgba } = image;
  if (bytes.lastIndexOf("IEND") < 0) throw new RangeError(TRUNCATED);
  // fast-png scrambles these without an error.
  if (bytes[24] < 8 && bytes[28] !== 0) throw new RangeError("it is interlaced at under 8 bits: save it uninterlaced");
  const { decode } = await import("fast-png");
  const { data, depth, channels, palette, transparency } = decode(bytes, { checkCrc: true });
  const isIndexed = bytes[25] === 3;
  const scale = 255 / (2 ** depth - 1);
  const rowBytes = Math.ceil(width * depth / 8);
  const sample = (row: number, column: number, channel: number): number =>
    depth < 8 ? packedSample(data, row * rowBytes, column, depth) : data[(row * width + column) * channels + channel];
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const at = 4 * (row * width + column);
      if (isIndexed) {
        paint(rgba, at, palette ?? [], sample(row, column, 0));
        continue;
      }
      for (let i = 0; i < 3; i++) rgba[at + i] = Math.round(sample(row, column, channels < 3 ? 0 : i) * scale);
      if (channels % 2 === 0) rgba[at + 3] = Math.round(sample(row, column, channels - 1) * scale);
      else if (transparency?.every((key, i) => key === sample(row, column, i))) rgba[at + 3] = 0;
    }
  }
  return image;
}

function decodeBmp(bytes: Buffer): Image {
  if (bytes.length < 54) throw new RangeError(TRUNCATED);
  const start = bytes.readUInt32LE(10);
  const headerBytes = bytes.readUInt32LE(14);
  const depth = bytes.readUInt16LE(28);
  if (headerBytes < 40 || bytes.readUInt32LE(30) !== 0 || ![1, 4, 8, 24, 32].includes(depth)) {
    throw new RangeError("a BMP must be plain and uncompressed, of 1, 4, 8, 24 or 32 bits: save it as PNG");
  }
  const signedHeight = bytes.readInt32LE(22);
  const image = whiteImage(bytes.readInt32LE(18), Math.abs(signedHeight));
  const { width, height, rgba } = image;
  const rowBytes = 4 * Math.ceil(width * depth / 32);
  const palette: number[][] = [];
  if (bytes.length < start + rowBytes * height) throw new RangeError(TRUNCATED);
  for (let at = 14 + headerBytes; at + 4 <= start && palette.length < 256; at += 4) {
    palette.push([bytes[at + 2], bytes[at + 1], bytes[at]]);
  }
  for (let row = 0; row < height; row++) {
    const rowStart = start + rowBytes * (signedHeight < 0 ? row : height - 1 - row);
    for (let column = 0; column < width; column++) {
      const at = 4 * (row * width + column);
      if (depth <= 8) paint(rgba, at, palette, packedSample(bytes, rowStart, column, depth));
      else for (let i = 0; i < 3; i++) rgba[at + i] = bytes[rowStart + column * depth / 8 + 2 - i];
    }
  }
  return image;
}

/**
 * Reads a PGM (P2 or P5), a PNG or an uncompressed BMP, told apart by content, of at most
 * {@link SCENE_LIMITS.gridCells} pixels and {@link MAX_IMAGE_BYTES} bytes. A larger one is never decoded. Pixels of
 * more than 8 bits are rounded to 8, and an interlaced PNG of fewer is refused.
 *
 * @reference Importing ROS maps
 */
export async function readImage(path: string): Promise<Image> {
  const { buffer, byteOffset, length } = readBytes(path, MAX_IMAGE_BYTES);
  const bytes = Buffer.from(buffer, byteOffset, length);
  const opening = bytes.toString("latin1", 0, 64);
  try {
    if (/^P[25]/.test(opening)) return decodePgm(bytes);
    if (/^\xef\xbb\xbfP2/.test(opening)) return decodePgm(bytes.subarray(3));
    if (opening.startsWith("\x89PNG")) return await decodePng(bytes);
    if (opening.startsWith("BM")) return decodeBmp(bytes);
    if (opening.includes("git-lfs")) throw new TypeError('it is a Git LFS pointer: run "git lfs pull"');
    throw new TypeError(length === 0 ? "it is empty" : "it must be a PGM (P2 or P5), PNG or BMP");
  } catch (error) {
    throw badInput(new SyntaxError(`Cannot read the image ${quote(path)}: ${messageOf(error)}`));
  }
}
