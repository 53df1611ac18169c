import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { twin } from "../../lib/protocols/coordinates/mod.ts";
import { refusedNote } from "../../lib/report/mod.ts";
import { run } from "../support/run.ts";
import { modelServer } from "../support/server.ts";
import { lanes } from "../support/shards.ts";

const OPTIONS = { agents: ["typesafe_policy"], scenes: [lanes(6)], concurrency: 1 };
const tooLong = () => Response.json({ error: { message: "context too long" } }, { status: 400 });

for (
  const [which, isRefused] of Object.entries({
    "the very first request": ({ goal_xy, robot_xy }) => goal_xy[0] === 3 && robot_xy[0] === 1,
    "a later request": ({ goal_xy, robot_xy }) => goal_xy[0] === 4 && robot_xy[0] > 2,
  })
) {
  Deno.test(`${which}, always refused, costs its episode and is named, at every resume`, async () => {
    await using server = modelServer((request) => isRefused(request.state) ? tooLong() : twin(request));
    const { dir, results } = await run({ ...OPTIONS, baseUrl: server.url });
    const lost = results.filter(({ success }) => !success);
    assert.deepEqual(lost.map(({ outcome }) => outcome), ["error"]);
    assert.ok(existsSync(join(dir, lost[0].message.match(/^episodes\S+\d{3}-request\.json/)[0])));
    assert.match(lost[0].message, /context too long/);
    const calls = server.received.length;
    const resumed = await run({ out: dir, resume: true });
    assert.deepEqual([resumed.summary.arms[0].scored, server.received.length], [5, calls + 1]);
  });
}

Deno.test("a server that finds every request too long stops the run", async () => {
  await using server = modelServer(tooLong);
  await assert.rejects(
    run({ ...OPTIONS, seeds: 5, baseUrl: server.url }),
    /Cannot ask the model as the request is too long/,
  );
  assert.equal(server.received.length, 3);
});

Deno.test("an error object under status 200 gives its reason", async () => {
  await using server = modelServer(() =>
    Response.json({ error: { message: "upstream is asleep" } }, { headers: { "retry-after": "0" } })
  );
  const { results } = await run({ ...OPTIONS, limit: 1, baseUrl: server.url });
  assert.match(results[0].message, /reports an error: upstream is asleep/);
});

Deno.test("a server that begins to refuse everything stops the run, and a first refusal names its file", async () => {
  const invalid = () => Response.json({ error: "no such adapter" }, { status: 400 });
  await using server = modelServer((request) => server.received.length > 2 ? invalid() : twin(request));
  const { results, stopped } = await run({ ...OPTIONS, seeds: 5, baseUrl: server.url });
  assert.match(stopped, /refuses every request.*no such adapter/);
  assert.match(refusedNote(results, stopped), /will be again/);
  assert.equal(refusedNote(results, "the cap of 10 calls is reached"), undefined);
  assert.equal(server.received.length, 10);
  await assert.rejects(run({ ...OPTIONS, baseUrl: server.url }), /refuses only episodes\S+000-request\.json, a resume/);
});
