import assert from "node:assert/strict";
import { checkRequest } from "../../lib/model/mod.ts";

Deno.test("a question that was edited since it was last asked is checked again", () => {
  const way = { type: "choice", criteria: { left: null } };
  const request = { state: "A hall", questions: { done: { type: "noul" }, way } };
  checkRequest(request);
  delete way.criteria.left;
  assert.throws(() => checkRequest(request), /must offer an option/);
});
