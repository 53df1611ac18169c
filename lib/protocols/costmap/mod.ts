export { Cockpit } from "./cockpit.ts";
export { costmapPolicy } from "./decoder.ts";
export { EVIDENCE } from "./outlook.ts";
export { scoreRollouts } from "./scorer.ts";
export { twin } from "./twin.ts";
