import { tempFile } from "../../support/files.ts";
import { room } from "../../support/run.ts";

const request = {
  state: { ahead: "clear" },
  questions: {
    way: { type: "choice", instructions: "Go to the", criteria: { bed: null, sofa: { is: "soft" } } },
    done: { type: "noul", instructions: "Done?" },
    speed: { type: "score", instructions: "How fast?", criteria: ["slow", "fast"] },
  },
};

/** An agent that asks one question of each kind, and then finishes. */
export const asker = tempFile(
  "asker.ts",
  `export default { needs: [], asksModel: true, start: ({ ask }) => async () => {
    await ask(${JSON.stringify(request)});
    return { kind: "finish" };
  } };`,
);

export const sceneFile = tempFile("room.json", room());
