import { BATHROOM } from "./bathroom.ts";
import { BEDS } from "./beds.ts";
import { CHAIRS } from "./chairs.ts";
import { DECOR } from "./decor.ts";
import { INDUSTRY } from "./industry.ts";
import { KITCHEN } from "./kitchen.ts";
import { LAUNDRY } from "./laundry.ts";
import { MEDIA } from "./media.ts";
import type { Kind } from "./piece.ts";
import { SHELVING } from "./shelving.ts";
import { SOFAS } from "./sofas.ts";
import { STORAGE } from "./storage.ts";
import { TABLES } from "./tables.ts";

/** Every kind of furniture that has a builder. */
export const KINDS: Readonly<Record<string, Kind>> = {
  ...BATHROOM,
  ...BEDS,
  ...CHAIRS,
  ...DECOR,
  ...INDUSTRY,
  ...KITCHEN,
  ...LAUNDRY,
  ...MEDIA,
  ...SHELVING,
  ...SOFAS,
  ...STORAGE,
  ...TABLES,
};
