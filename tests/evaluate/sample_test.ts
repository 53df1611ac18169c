import assert from "node:assert/strict";
import { parseOptions } from "../../lib/evaluate/options/settings.ts";
import { selectCases } from "../../lib/evaluate/plan/cases.ts";

async function chosen(options) {
  const { entries } = await selectCases(parseOptions({ suites: ["search"], ...options }), "search", false);
  return entries.flatMap(({ id, cases }) => cases.map((one) => `${id}/${one}`));
}

Deno.test("repeated tags all apply, and a comma means either", async () => {
  assert.equal((await chosen({ tags: ["held_out", "named"] })).length, 42);
  assert.equal((await chosen({ tags: ["held_out", "named, by_need"] })).length, 84);
  await assert.rejects(chosen({ tags: ["named,by_ned"] }), /by_need/);
});

Deno.test("a sample is spread over the scenes, holds a smaller one, and has the same starts for each kind", async () => {
  const ten = await chosen({ tags: ["held_out"], sample: 10 });
  assert.equal(new Set(ten.map((name) => name.split("/")[0])).size, 10);
  const twenty = await chosen({ tags: ["held_out"], sample: 20 });
  assert.ok(twenty.length === 20 && ten.every((name) => twenty.includes(name)));
  const startsOf = async (kind) => (await chosen({ tags: [kind], sample: 30 })).map((name) => name.replace(kind, ""));
  assert.deepEqual(await startsOf("named"), await startsOf("by_need"));
  await assert.rejects(chosen({ sample: 3, limit: 3 }), /give one/);
});
