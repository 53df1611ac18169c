import assert from "node:assert/strict";
import { join } from "node:path";
import { DATA, dataTest, readJson, readText, tempDir, write } from "../support/files.ts";
import { cli, room, run, wall } from "../support/run.ts";

dataTest("scene import recognises each format", async () => {
  const formats = {
    "dimsim/apartment_detections.json": /dimos detections/,
    "dimsim/apartment_couch.json": /early/,
    "dimsim/manifest.json": /manifest/,
    "irsim/worlds/lidar_world.yaml": /ir-sim/,
    "rosmap/nav2/testmap.yaml": /ROS/,
    "houses/procthor/house_0.json": /ProcTHOR/,
  };
  await Promise.all(
    Object.entries(formats).map(async ([file, format]) => {
      const cwd = tempDir();
      const { code, stdout } = await cli(["scene", "import", join(DATA, file), "--out", "new/out.json"], { cwd });
      assert.equal(code, 0);
      assert.match(stdout.split("\n")[0].split(" as ")[1], format);
      assert.equal(readJson(cwd, "new/out.json").format, "naveval-scene/1");
    }),
  );
});

dataTest("a Habitat home keeps 7 of its 8 cases and names the other, and both route followers solve them", async () => {
  const cwd = tempDir();
  const [boxes, cases] = ["ground_truth", "cases"].map((folder) =>
    join(DATA, "hssd", folder, "107734110_175999914.json")
  );
  const { stderr } = await cli(["scene", "import", boxes, "--cases", cases, "--out", "home.json"], { cwd });
  assert.match(stderr, /Left out the case ".*couch_2".*goal region/);
  const { summary } = await run({ scenes: [join(cwd, "home.json")], agents: ["planner", "heuristic"] });
  assert.deepEqual(summary.arms.map(({ outcomes }) => outcomes), [{ arrived: 7 }, { arrived: 7 }]);
  assert.match((await cli(["scene", "import", cases, "--out", "x.json"])).stderr, /only cases.*--cases/);
});

dataTest("a map or a house gets to a graded run in two commands, and an ir-sim world in one", async () => {
  const cwd = tempDir();
  const files = ["rosmap/nav2/depot.yaml", "houses/procthor/house_2.json"];
  await Promise.all(
    files.map((file, i) => cli(["scene", "cases", join(DATA, file), "--count", "3", "--out", `${i}.json`], { cwd })),
  );
  const { summary } = await run({
    scenes: [join(cwd, "0.json"), join(cwd, "1.json"), join(DATA, "irsim/traces/circles_arrive.yaml")],
    agents: ["planner"],
  });
  assert.deepEqual(summary.arms[0].outcomes, { arrived: 7 });
});

Deno.test("scene cases keeps the old cases, repeats by seed, and warns of those that greedy_bearing solves", async () => {
  const cwd = tempDir();
  const add = (out, seed) =>
    cli(["scene", "cases", "room.json", "--count", "6", "--seed", seed, "--out", out], { cwd });
  write(join(cwd, "room.json"), room({ obstacles: [wall("w", [5, 2.4], [0.1, 4.8]), wall("t", [5, 4.8], [2, 0.1])] }));
  const [{ stderr }] = await Promise.all([add("a.json", "1"), add("b.json", "1"), add("c.json", "2")]);
  const { cases } = readJson(cwd, "a.json");
  assert.deepEqual([cases.length, cases[0].id], [7, "go"]);
  assert.equal(readText(cwd, "a.json"), readText(cwd, "b.json"));
  assert.notEqual(readText(cwd, "a.json"), readText(cwd, "c.json"));
  const { results } = await run({ scenes: [join(cwd, "a.json")], agents: ["greedy_bearing"] });
  const solved = results.slice(1).filter(({ success }) => success).map((result) => result.case);
  assert.ok(solved.length > 0 && solved.length < 6);
  assert.deepEqual([...stderr.matchAll(/"(\w+)" does not discriminate/g)].map(([, id]) => id), solved);
});

Deno.test("scene draw keeps a label as text", async () => {
  const cwd = tempDir();
  const obstacles = [{ id: "x", label: "<script>&\u0007", shape: "box", center: [5, 3], size: [1, 1] }];
  await cli(["scene", "draw", write(join(cwd, "room.json"), room({ obstacles })), "--out", "room.svg"], { cwd });
  const svg = readText(cwd, "room.svg");
  assert.ok(svg.includes("&lt;script>&amp; <") && !svg.includes("<script"));
  assert.match(svg, /go: to goal point, 7\.\d m/);
});

Deno.test("scene commands refuse what they cannot use, and lose no input", async () => {
  const cwd = tempDir();
  const world = "robot: {kinematics: {name: diff}, shape: {name: circle}}\n";
  write(join(cwd, "world.yaml"), world);
  write(join(cwd, "other.json"), { hello: 1 });
  write(join(cwd, "closet.json"), room({ bounds: [0, 0, 2, 2], cases: [] }));
  const mistakes = [
    [["import", "world.yaml", "--out", "./world.yaml"], /it is the input/],
    [["import", "world.yaml", "--assets", "a.json", "--out", "o.json"], /--assets does not apply/],
    [["import", "other.json", "--out", "o.json"], /"other.json" as it must be a naveval scene/],
    [["cases", "closet.json", "--out", "o.json"], /no routes of 3 to 25 m/],
  ];
  for (const [args, message] of mistakes) {
    const { code, stderr } = await cli(["scene", ...args], { cwd });
    assert.equal(code, 2);
    assert.match(stderr, message);
  }
  assert.equal(readText(cwd, "world.yaml"), world);
});

Deno.test("scene cases --task search prints each request, and says once what it left out", async () => {
  const cwd = tempDir();
  const bench = { id: "bench", label: "bench", shape: "box", center: [1, 1], size: [1, 1] };
  const obstacles = [bench, { ...bench, id: "rack", label: "rack", center: [9, 1] }];
  const shop = { format: "naveval-scene/1", id: "shop", bounds: [0, 0, 10, 4], obstacles };
  const add = (scene) => {
    Deno.writeTextFileSync(join(cwd, "shop.json"), JSON.stringify(scene));
    return cli(["scene", "cases", "shop.json", "--task", "search", "--count", "4", "--out", "out.json"], { cwd });
  };
  assert.match((await add(shop)).stderr, /Cannot add search cases to "shop.json" as it has no "items"/);
  const items = [{ id: "a", label: "mug", on: "bench" }, { id: "b", label: "wrench", on: "rack" }];
  const { stdout, stderr } = await add({ ...shop, items });
  assert.match(stdout, /Added 10 cases[^]*mug_named .* Find the mug\./);
  assert.equal(stderr.match(/Left out the by_need cases.*"wrench"/g).length, 1);
});

Deno.test("scene cases --task object_nav needs labels, and says what it left out", async () => {
  const cwd = tempDir();
  const add = (label) => {
    const obstacles = [{ id: "a", label, shape: "box", center: [1, 1], size: [1, 1] }];
    Deno.writeTextFileSync(
      join(cwd, "shop.json"),
      JSON.stringify({ format: "naveval-scene/1", id: "shop", bounds: [0, 0, 12, 6], obstacles }),
    );
    return cli(["scene", "cases", "shop.json", "--task", "object_nav", "--count", "2", "--out", "out.json"], { cwd });
  };
  assert.match(
    (await add(undefined)).stderr,
    /Cannot add object_nav cases to "shop.json" as it has no labelled furniture/,
  );
  const { stdout, stderr } = await add("lathe");
  assert.match(stdout, /Added 2 cases[^]*lathe_named .* the lathe\./);
  assert.match(stderr, /Left out the by_need case at 2 of 2 starts[^]*Left out the described case/);
});
