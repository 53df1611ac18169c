import type { Rgb } from "./mesh.ts";

/** The colour words that an obstacle may have, each with the tones that it is drawn in. */
export const COLORS = {
  white: [0xf6f5f1, 0xf1f2f4],
  grey: [0x94979b, 0x83868b],
  black: [0x2e2f32, 0x35322f],
  beige: [0xdfcca8, 0xd8c4a4],
  brown: [0x8d5b34, 0x744728, 0x9f6c3e],
  red: [0xc0322f, 0xab2a30],
  orange: [0xe5812d],
  yellow: [0xebc53c],
  green: [0x438a4f, 0x38764a],
  blue: [0x3a68b4, 0x3558a0],
  purple: [0x7c4ba6],
  pink: [0xed9dba],
} as const satisfies Record<ColorName, readonly Rgb[]>;

/** A colour word. */
export type ColorName =
  | "white"
  | "grey"
  | "black"
  | "beige"
  | "brown"
  | "red"
  | "orange"
  | "yellow"
  | "green"
  | "blue"
  | "purple"
  | "pink";

export const COLOR_NAMES = Object.keys(COLORS) as [ColorName, ...ColorName[]];

/** How many designs each kind of furniture has. */
export const STYLES = 4;

/** A word as a colour word, if it is one. */
export function colorNamed(word: string | undefined): ColorName | undefined {
  return COLOR_NAMES.find((name) => name === word);
}

/** A colour with each channel scaled, as far as it goes. */
export function toned(color: Rgb, scale: number): Rgb {
  const channel = (shift: number): number => Math.min(255, Math.round((color >> shift & 255) * scale)) << shift;
  return channel(16) | channel(8) | channel(0);
}
