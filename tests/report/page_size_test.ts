import assert from "node:assert/strict";
import { gradeRun } from "../../lib/grade/mod.ts";
import { RunFolder } from "../../lib/recording/mod.ts";
import { packReplays } from "../../lib/report/page/replays.ts";
import { reportHtml } from "../../lib/report/page/report_html.ts";
import { run } from "../support/run.ts";
import { lanes } from "../support/shards.ts";

const block = (bytes) => `"${"A".repeat(bytes)}"`;

Deno.test("a page that is offered 30 MB of any kind of block stays under 20 MB, and says what it left out", async () => {
  const { dir } = await run({ agents: ["greedy_bearing"], scenes: [lanes(10)], seeds: 3 });
  const folder = RunFolder.open(dir);
  const large = (id) => [{ id, whole: block(1e6), near: block(9e5) }];
  const enlarged = [
    [() => ({ replay: block(1e6) }), /Replays are left out for \d+ of 30 episodes/],
    [(id) => ({ evidence: large(`${id}-0`) }), /requests are left out/],
    [(id) => ({ pictures: large(`${id}-0p`) }), /most pictures show only/],
  ];
  for (const [partsOf, omission] of enlarged) {
    const packer = (orders) => packReplays(folder, orders).map((one) => ({ ...one, ...partsOf(one.id) }));
    const html = await reportHtml(folder, gradeRun(folder), packer);
    assert.ok(html.length > 5e6 && html.length < 20e6, `${html.length} bytes`);
    assert.ok(omission.test(html), omission.source);
  }
});
