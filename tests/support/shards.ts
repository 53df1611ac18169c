import { join } from "node:path";
import { readJson, write } from "./files.ts";
import { room } from "./run.ts";

/** A room with point goals straight ahead, 2 m away and further. */
export const lanes = (cases = 6, id = "room") =>
  room({
    id,
    cases: Array.from({ length: cases }, (_, i) => ({
      id: `lane${i}`,
      start: [1, 3, 0],
      goal: { point: [3 + i / 2, 3] },
      arrivalM: 0.5,
      timeLimitS: 15,
    })),
  });

export function editManifest(dir, edit) {
  const manifest = readJson(dir, "run.json");
  edit(manifest);
  write(join(dir, "run.json"), manifest);
}

/** Leaves episodes as an outage would: planned, with no recording. */
export function unrun({ dir, results }, which = () => true) {
  for (const { episode } of results.filter(which)) Deno.removeSync(join(dir, episode), { recursive: true });
}
