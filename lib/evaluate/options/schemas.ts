import { z } from "zod";

export const text = z.string().trim().min(1);
export const texts = z.array(text).readonly().default([]);
export const seconds = z.number().positive().max(86_400);
