import assert from "node:assert/strict";
import { gradeRecording } from "../../mod.ts";
import { summarize } from "../../lib/grade/summary.ts";
import { conclusions } from "../../lib/report/tables/conclusions.ts";
import { controlTable } from "../../lib/report/tables/controls.ts";
import { matchTables } from "../../lib/report/tables/details.ts";
import { flat } from "../support/search.ts";

const SOLVED = await gradeRecording(flat(), "go", [{ timeS: 0, pose: [1, 3, 0] }, { timeS: 20, pose: [8.5, 3, 0] }]);
const KINDS = ["named", "by_need", "hinted"];

const baseline = (name) => ({ name, agent: name, model: null, options: {}, isBaseline: true });
const MODEL = { name: "m", agent: "typesafe_search", model: "m", options: {}, isRequested: true };
const ARMS = {
  m: MODEL,
  blind: { ...MODEL, name: "m+blind", blindOf: "m", isRequested: false },
  rules: baseline("search_rules"),
  ceiling: baseline("search_ceiling"),
};

/** Each arm has about the SPL given, from each start of one home, for three requests. */
function graded(spls, { starts = 8, tasks = ["search"], arms = ARMS, change = () => ({}) } = {}) {
  const results = Object.entries(spls).flatMap(([key, spl], rank) =>
    tasks.flatMap((task) =>
      Array.from({ length: starts }, (_, start) => start).flatMap((start) =>
        KINDS.map((kind) => ({
          ...SOLVED,
          task,
          arm: arms[key].name,
          case: `${task}_${start}_${kind}`,
          startGroup: `${task}_${start}`,
          tags: [kind],
          success: spl > 0,
          spl: spl && spl + 0.01 * ((start + rank) % 2),
          ...change(start),
        }))
      )
    )
  );
  const summary = summarize(Object.keys(spls).map((key) => arms[key]), results.map((result) => ({ result })));
  return { summary, results };
}
const told = (...given) => conclusions(graded(...given).summary).join("\n");

Deno.test("a search credits understanding only to a model that beats both its blind self and the rules", () => {
  const credited = told({ m: 0.7, blind: 0.5, rules: 0.6, ceiling: 0.9 });
  assert.match(credited, /m shows understanding/);
  assert.doesNotMatch(credited, /search_ceiling/);
  assert.match(told({ m: 0.7, rules: 0.6 }), /not credited .*: it has no blind arm \(add --blind\)\.$/m);
  assert.match(told({ m: 0.7, blind: 0.7, rules: 0.6 }), /not credited [^,]* than that of its blind self\.$/m);
  assert.match(told({ m: 0.7, blind: 0.5, rules: 0.8 }), /not credited [^,]* than that of search_rules\.$/m);
  assert.match(told({ m: 0.7, blind: 0.5 }), /not credited .*: the run lacks the baseline search_rules\.$/m);
  assert.doesNotMatch(told({ m: 0.7, ceiling: 0.9 }, { tasks: ["search", "object_nav"] }), /search_ceiling/);
});

Deno.test("five starts give no verdict and no interval of SPL, however many requests they have, and six do", () => {
  const [few, enough] = [5, 6].map((starts) => graded({ m: 0.9, rules: 0.4 }, { starts }).summary.arms[0]);
  assert.deepEqual([few.spl.low, few.comparisons[0].spl.low, few.comparisons[0].verdict], [null, null, "undecided"]);
  assert.equal(enough.comparisons[0].verdict, "better");
  assert.match(told({ m: 0.4, rules: 0.4 }, { starts: 5 }), /on SPL: .* A verdict takes at least 6 independent cases/);
});

Deno.test("asking three times from each start narrows no interval of success", () => {
  const { summary } = graded({ m: 0.9, rules: 0.4 });
  const bounds = ({ arms: [{ success, comparisons }] }) => [success.low, comparisons[0].success.low];
  assert.deepEqual(bounds(summary), bounds(summary.splits.named));
});

Deno.test("two arms that always fail are not the same on SPL, until many cases show it", () => {
  const [few, many] = [8, 200].map((starts) => graded({ m: 0, rules: 0 }, { starts }).summary.arms[0].comparisons[0]);
  assert.deepEqual([few.spl.verdict, many.spl.verdict], ["undecided", "same"]);
  assert.ok(few.spl.high > 0.2);
});

Deno.test("in a search, won, tied and lost count SPL", () => {
  const { header, rows } = matchTables(graded({ m: 0.4, rules: 0.9 }).summary)[0];
  assert.equal(rows[0][header.indexOf("won/tied/lost")], "0/0/24");
});

Deno.test("a search that was cut short says how many episodes its figures are from", () => {
  const change = (start) => start > 0 && { success: null, spl: null, outcome: "error" };
  assert.match(told({ m: 0.7 }, { starts: 3, change }), /in the 3 of its 9 episodes with a score.* in 33% to 100% /);
});

Deno.test("the worst kind of request is named, but not from a few cases or from equal scores", () => {
  const worst = (splOf, starts = 8) => {
    const { summary, results } = graded({ m: 0.7 }, { starts });
    const changed = results.map((one, i) => ({ ...one, spl: splOf(one.tags[0], Math.floor(i / 3)) }));
    return conclusions(summary, changed).find((sentence) => /request/.test(sentence));
  };
  const lowIn = (...kinds) => (kind, start) => (kinds.includes(kind) ? 0.2 : 0.8) + 0.1 * (start % 2);
  assert.equal(
    worst(lowIn("by_need")),
    'm is worst at "by_need" requests: SPL is 0.25 in 8 cases, against 0.85 in the other 16.',
  );
  assert.match(worst(lowIn("by_need", "hinted")), /worst at "by_need" and "hinted" requests/);
  assert.match(worst((kind, start) => start % 2 * (kind === "named" ? 0.8 : 1)), /lowest on "named" .* may be chance/);
  assert.match(worst(lowIn("by_need"), 3), /may be chance/);
  assert.equal(worst(lowIn("by_need"), 2), undefined);
  assert.equal(worst(lowIn()), "m scores about the same on each kind of request.");
});

Deno.test("other tasks are judged by their tags", () => {
  const change = (start) => ({ tags: ["tuning", start < 4 ? "dark" : "lit"], success: start >= 4 });
  const { summary, results } = graded({ m: 0.7 }, { tasks: ["reach"], change });
  assert.match(conclusions(summary, results).join(), /cases tagged "dark".*: success is 0% in 12 cases, against 100%/);
});

Deno.test("a sweep of wordings reports the spread", () => {
  const worded = (wording) => [wording, { ...MODEL, name: wording, options: { wording, order: "listed" } }];
  const arms = Object.fromEntries(["found", "look", "left"].map(worded));
  assert.match(
    told({ found: 0.596, look: 0.696, left: 0.496 }, { arms }),
    /Over 3 settings of wording, SPL has a mean of 0\.60 and a spread of 0\.20: from 0\.50 for left to 0\.70 for look/,
  );
});

Deno.test("the controls of two tasks stay apart, though they share kinds of request", () => {
  const { rows } = controlTable(graded({ m: 0.7, blind: 0.5 }, { tasks: ["search", "object_nav"] }).summary);
  assert.deepEqual(rows.map(([cases]) => cases), [
    "search",
    "search, named",
    "search, by_need",
    "hinted",
    "object_nav",
    "object_nav, named",
    "object_nav, by_need",
  ]);
});

Deno.test("the conclusions say only once that there are too few cases for a verdict", () => {
  const text = told({ m: 0.7, blind: 0.5, rules: 0.6 }, { starts: 5 });
  assert.deepEqual([text.match(/is undecided/g).length, text.match(/A verdict takes/g).length], [2, 1]);
});
