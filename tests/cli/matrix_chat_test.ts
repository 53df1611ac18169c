import assert from "node:assert/strict";
import { cli } from "../support/run.ts";

Deno.test("matrix caps an agent that chats in tokens, without --api chat", async () => {
  const flags = "--shards 2 --max-cost 3 --agent llm_tools --model m --suite traps".split(" ");
  // Only named: planning sends nothing.
  const { stdout } = await cli(["matrix", ...flags], { env: { TYPESAFE_BASE_URL: "https://models.invalid" } });
  assert.match(stdout, /^tokens=500000$/m);
});
