import assert from "node:assert/strict";
import { worstEpisodes } from "../../lib/explain/describe.ts";
import {
  explanationText,
  fieldFollowed,
  findPatterns,
  groupPatterns,
  habitsIn,
  isIn,
  jointAnswers,
  learnHabits,
  stateFields,
} from "../../lib/explain/findings/mod.ts";
import { randomStream } from "../../lib/random/mod.ts";
import { trialsWithFinding } from "./bursty_errors.ts";

/** Answers to 600 random states over 12 cases, wrong wherever `isWrong` says so. */
function answers(isWrong, seed = 0) {
  const random = randomStream("findings", seed);
  const oneOf = (...values) => values[Math.floor(random() * values.length)];
  return Array.from({ length: 600 }, (_, i) => {
    const state = { way: oneOf("open", "wall", "door"), rangeM: Math.floor(random() * 50) / 10, noise: random() };
    const twinPick = oneOf("left", "right", "ahead");
    return {
      fields: stateFields(state),
      twinPick,
      own: { choice: "back" },
      requestHash: String(i),
      isWrong: isWrong({ ...state, twinPick, chance: random() }),
      key: { arm: "model", scene: "room", case: `case_${i % 12}`, seed: 0 },
    };
  });
}

const patternsIn = (byQuestion) => findPatterns(new Map(Object.entries(byQuestion)));
const conditionsOf = ({ when }) => when.map(({ field, relation, value }) => `${field} ${relation} ${value}`).sort();
const situationsFor = (isWrong) => patternsIn({ turn: answers(isWrong) }).map(conditionsOf);

Deno.test("findPatterns() finds a word, a threshold, and the two together", () => {
  assert.deepEqual(situationsFor(({ way }) => way === "wall"), [["way is wall"]]);
  assert.deepEqual(situationsFor(({ rangeM }) => rangeM < 2), [["rangeM is below 2"]]);
  assert.deepEqual(situationsFor(({ way, rangeM }) => way === "door" && rangeM >= 3), [
    ["rangeM is at least 3", "way is door"],
  ]);
});

Deno.test("findPatterns() finds a flaw that shows only at times, among random mistakes", () => {
  assert.deepEqual(situationsFor(({ way, chance }) => chance < (way === "wall" ? 0.6 : 0.1)), [["way is wall"]]);
});

Deno.test("findPatterns() names the right answer that gets mistaken, with the samples that show it", () => {
  const turn = answers(({ twinPick }) => twinPick === "left");
  const [{ when, twinPicks, samples }, ...others] = patternsIn({ turn });
  assert.deepEqual([when, twinPicks, others], [[], ["left"], []]);
  assert.deepEqual(new Set(samples), new Set(turn.filter(({ isWrong }) => isWrong)));
});

Deno.test("findPatterns() finds nothing in right answers, or in mistakes at random", () => {
  assert.deepEqual(situationsFor(() => false), []);
  const atRandom = ({ chance }) => chance < 0.2;
  for (let seed = 0; seed < 20; seed += 2) {
    assert.deepEqual(patternsIn({ turn: answers(atRandom, seed), stop: answers(atRandom, seed + 1) }), []);
  }
});

Deno.test("findPatterns() names a question that is far weaker than the others, or nearly always wrong", () => {
  const wrongAt = (rate) => answers(({ chance }) => chance < rate, rate);
  const named = (byQuestion) => patternsIn(byQuestion).map(({ question, when }) => [question, when]);
  assert.deepEqual(named({ turn: wrongAt(0.05), stop: wrongAt(0.4), target: wrongAt(0.06) }), [["stop", []]]);
  assert.deepEqual(named({ stop: wrongAt(0.4) }), []);
  assert.deepEqual(named({ stop: wrongAt(0.9) }), [["stop", []]]);
});

Deno.test("findPatterns() is seldom fooled by mistakes in bursts, and still finds a fault among them", () => {
  assert.ok(trialsWithFinding(30, { burstLength: 5 }) <= 1);
  assert.ok(trialsWithFinding(60, { burstLength: 10, drift: 0.07 }) <= 3);
  assert.ok(trialsWithFinding(10, { burstLength: 5, faultRate: 1 }) >= 8);
});

Deno.test("groupPatterns() joins the questions that go wrong at the same decisions, and no others", () => {
  const byQuestion = new Map(Object.entries({
    turn: answers(({ way }) => way === "wall"),
    go: answers(({ way, chance }) => way === "wall" && chance < 0.5),
    stop: answers(({ rangeM }) => rangeM < 1),
    target: answers(({ noise }) => noise < 0.1),
  }));
  const groups = groupPatterns(findPatterns(byQuestion), byQuestion).map(({ questions }) => questions);
  assert.deepEqual(groups, [["turn", "go"], ["stop"], ["target"]]);
});

const jointly = (turn) => jointAnswers(["turn"], new Map([["turn", turn]]));

Deno.test("learnHabits() errs where the model always does, and at random where the model does", () => {
  const rateAt = (isWrong, state) =>
    habitsIn(learnHabits(jointly(answers(isWrong))), ["left"], stateFields(state)).errorRate;
  const atDoors = ({ way, rangeM }) => way === "door" && rangeM < 2;
  assert.deepEqual([1, 4].map((rangeM) => rateAt(atDoors, { way: "door", rangeM })), [1, 0]);
  assert.ok(Math.abs(rateAt(({ chance }) => chance < 0.3, { way: "door", rangeM: 1 }) - 0.3) < 0.1);
});

Deno.test("fieldFollowed() names a field that the picks go by, unless the right answer says as much", () => {
  const picking = (pickFor) =>
    jointly(
      answers(() => false).map((sample) => {
        const choice = pickFor(sample);
        return { ...sample, own: { choice }, isWrong: choice !== sample.twinPick };
      }),
    );
  const byWay = ({ fields }) => ({ open: "ahead", wall: "left", door: "right" })[fields.get("way")];
  assert.deepEqual(fieldFollowed(picking(byWay)), { field: "way", share: 1 });
  assert.equal(fieldFollowed(picking(({ twinPick }) => twinPick === "left" ? "right" : "left")), undefined);
});

Deno.test("stateFields() names each value by its path, in an object or in JSON text", () => {
  const state = { goal: { isSeen: true, label: null }, objects: [{ label: "sofa" }], essay: "x".repeat(81) };
  const expected = { "goal.isSeen": true, "objects.length": 1, "objects[0].label": "sofa" };
  assert.deepEqual(Object.fromEntries(stateFields(state)), expected);
  assert.deepEqual(Object.fromEntries(stateFields(JSON.stringify(state))), expected);
});

Deno.test("stateFields() reads the lines of plain text, their numbers, and a grid of symbols", () => {
  const fields = stateFields("Goal: 1.5 m ahead, -2 m left\n##....\n...R..\n.....#");
  const names = ["Goal", "Goal[0]", "Goal[1]", "the count of #", "the count of # at the top left"];
  assert.deepEqual(names.map((name) => fields.get(name)), ["1.5 m ahead, -2 m left", 1.5, -2, 3, 2]);
});

Deno.test("isIn() takes an absent field as null, and as neither below nor above a number", () => {
  const sample = { fields: stateFields({ way: "wall" }), twinPick: "left" };
  const holds = (relation, value) => isIn({ when: [{ field: "rangeM", relation, value }] }, sample);
  assert.deepEqual([holds("is", null), holds("is below", 1), holds("is at least", 1)], [true, false, false]);
});

const exactly = (mean) => ({ mean, low: mean, high: mean });
const costing = (mean, low = mean / 2) => ({
  successCost: { mean, low, high: mean + 0.3 },
  splCost: { mean, low, high: mean + 0.3 },
});

/** The words for an arm with a gap of 0.2, and a finding at each of these prices. */
function textWith(prices, rest = {}) {
  const scores = (errorRate, mean) => ({ errorRate, success: exactly(mean), spl: exactly(mean) });
  const findings = prices.map((costs) => ({
    question: "turn",
    questions: ["turn"],
    also: [],
    when: [{ field: "way", relation: "is", value: "wall" }, { field: "door", relation: "is", value: null }],
    twinPicks: ["left"],
    asked: 40,
    errorRate: 0.75,
    mistakes: [{ twin: "left", model: "right", count: 30 }],
    ...costs,
  }));
  const arm = {
    name: "model",
    episodes: 12,
    model: scores(0.1, 0.8),
    curve: [scores(0, 1)],
    gap: costing(0.2),
    findings,
    worth: [],
    together: { ...prices[0], successShare: 1, splShare: 1 },
    ...rest,
  };
  return explanationText({ arms: [arm], skipped: [] }).replace(/\s+/g, " ");
}

Deno.test("explanationText() words a finding, and claims a cost only where the interval shows one", () => {
  const clear = textWith([costing(0.2)]);
  assert.match(clear, /1\. When way is wall and door is absent, turn is right for left 75% of the time\./);
  assert.match(clear, /That costs 20 points \[10, 50\] of success/);
  assert.match(textWith([costing(0.2, -0.1)]), /That has no clear cost: 20 points \[-10, 50\]/);
});

Deno.test("explanationText() doubts a price that the gap cannot bear, and folds the findings that cost nothing", () => {
  const text = textWith([costing(0.4), costing(0), { ...costing(0.01, -0.1), questions: ["stop"], when: [] }]);
  assert.match(text, /1\. When .* Its price is in doubt: .* more than the whole gap/);
  assert.match(text, /no measurable cost: mistakes in turn when way is wall and door is absent; mistakes in stop\./);
  assert.doesNotMatch(text, /That costs|reproduces| 2\. /);
});

Deno.test("explanationText() says when prices overlap, so that mending one mistake wins back less", () => {
  const together = { ...costing(0.2), successShare: 1, splShare: 1 };
  assert.match(textWith([costing(0.2), costing(0.15)], { together }), /mending one wins back less/);
  assert.doesNotMatch(textWith([costing(0.12), costing(0.08)], { together }), /wins back less/);
});

Deno.test("explanationText() shows a second pattern that the followed field leaves, and what the price covers", () => {
  const mistakes = [{ twin: "no", model: "yes", count: 8 }];
  const also = [{ question: "stop", when: [], twinPicks: ["no"], asked: 8, errorRate: 1, mistakes }];
  const textAt = (share) =>
    textWith([{ ...costing(0.2), questions: ["turn", "stop"], also, follows: { field: "side", share } }]);
  assert.match(textAt(0.75), /stop is yes for no .* All the mistakes in these questions are priced as one/);
  assert.doesNotMatch(textAt(1), /stop is yes/);
});

Deno.test("explanationText() names the worst episodes only where there is no finding", () => {
  const scores = (spls) => spls.map((spl, i) => ({ scene: "home", case: `c${i}`, seed: 0, spl }));
  const own = scores([0.1, 0.8, 0.5, 1]);
  const worst = worstEpisodes(own, scores([0.1, 0.9, 1, 1]));
  const text = textWith([], { together: null, worst });
  assert.match(text, /lost most .* 1\. home\/c2, seed 0: its SPL is 0\.50, and its twin's 1\.00\. 2\. home\/c1[^/]*$/);
  assert.match(textWith([], { together: null, worst: worstEpisodes(own, own) }), /scored lowest.* 1\. home\/c0/);
  assert.doesNotMatch(textWith([costing(0.2)], { worst }), /home/);
});

Deno.test("explanationText() quotes the questions and answers that were held", () => {
  const worth = [
    { question: "room", constant: "kitchen", successCost: exactly(0), splCost: exactly(0.06) },
    { question: "furniture in study", constant: "desk", ...costing(0) },
  ];
  const text = textWith([costing(0.2)], { worth });
  assert.match(text, /If the twin always answers "room" with "kitchen", it loses 0\.06/);
  assert.match(text, /The question "furniture in study" does not matter .* with "desk"\./);
});
