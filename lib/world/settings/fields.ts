import { z } from "zod";

/** Options with their defaults filled in. */
export type Settled<Options, Optional extends keyof Options = never> =
  & Required<Omit<Options, Optional>>
  & Pick<Options, Optional>;

function isSocketUrl(text: string): boolean {
  const url = URL.parse(text);
  return url !== null && ["ws:", "wss:"].includes(url.protocol) && !url.username && !url.hash;
}

export const socketUrl = z.string().trim().refine(isSocketUrl, "must be ws://HOST:PORT");
export const framing = { frame: z.string().trim().min(1).optional(), anchor: z.boolean().optional() };
export const speedScale = z.number().positive().max(100).default(1);
export const waitS = z.number().positive().max(3600).default(10);
export const staleS = z.number().positive().max(10);
