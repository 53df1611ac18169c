import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { RunFolder } from "../../../lib/recording/mod.ts";
import { exploringLayers } from "../../../lib/report/pictures/exploring_layers.ts";
import { pickSubject } from "../../../lib/report/pictures/mod.ts";
import { grade } from "../../../mod.ts";
import { watch } from "../../live/support.ts";
import { browserTest, openBrowser } from "../../support/browser.ts";
import { tempFile } from "../../support/files.ts";
import { home } from "../../support/home.ts";
import { run } from "../../support/run.ts";
import { chatReply, modelServer, pick, toolCall } from "../../support/server.ts";

const MOD = new URL("../../../mod.ts", import.meta.url);

/** Turns on the spot, asks about some frames, and gives up. */
function looking(server, pictures) {
  const agent = tempFile(
    "looking.ts",
    `import { defineAgent, toPicture } from "${MOD}";
    export default defineAgent({
      needs: ["camera", "pose"],
      asksModel: true,
      start: ({ ask }) => {
        let asked = 0;
        return async ({ camera }) => {
          if (asked++ === ${pictures}) return { kind: "give_up" };
          const kind = { type: "choice", instructions: "It is a", criteria: { sofa: null, "<b>bin": null } };
          await ask({ state: "See picture.", images: { picture: toPicture(camera) }, questions: { kind } });
          return { kind: "drive", forwardMps: 0, turnRadps: 1, holdS: 0.5, chances: { "thing 1": 1 } };
        };
      },
    });`,
  );
  const scenes = [home({ robot: { camera: { width: 32, height: 24 } } })];
  return { scenes, agents: [agent], models: ["loopback-1"], baseUrl: server.url };
}

const answering = () => modelServer((_, i) => ({ kind: pick(i % 2 ? "<b>bin" : "sofa") }));
const isLoaded = (page) => page.waitForFunction(() => document.querySelector(".latest img")?.naturalWidth > 0);

async function openReplay(page, path, arm = "looking") {
  await page.goto(`${pathToFileURL(path)}#/cases`);
  await page.locator(`table.grid a[href*=${arm}]`).click();
}

browserTest("a replay has each picture with its answer, the explored floor, and at its end the goal", async () => {
  await using server = answering();
  const { dir, results } = await run(looking(server, 3));
  await using browser = await openBrowser();
  const { page } = browser;
  await openReplay(page, join(dir, "report.html"));
  await page.getByText("No fitting piece was ever in the camera's view.").waitFor();
  const sweptLength = async () => (await page.locator(".explored path").first().getAttribute("d")).length;
  const atStart = await sweptLength();
  assert.deepEqual(await page.locator(".strip button").allInnerTexts(), ["sofa 100%", "<b>bin 100%", "sofa 100%"]);
  await page.locator(".strip button").nth(1).click();
  await page.getByRole("heading", { name: "Decision 1" }).waitFor();
  await isLoaded(page);
  assert.ok(await sweptLength() > atStart);
  assert.equal(await page.locator(".item, .chance, section.search").count(), 0);
  await page.keyboard.press("Shift+ArrowRight");
  await page.getByRole("heading", { name: "The fitting pieces" }).waitFor();
  assert.deepEqual([browser.errors, browser.requests.length], [[], 1]);

  const summary = Deno.readTextFileSync(join(dir, "summary.md"));
  assert.match(summary, /contacts[^]*never saw it/);
  assert.doesNotMatch(summary, /\bitem\b|twin|places searched/);
  const subject = pickSubject(RunFolder.open(dir), results);
  const { background, foreground } = exploringLayers(subject);
  assert.match(background, /Find the toilet/);
  assert.match(foreground(0.6), /<image[^]*Picture 2,[^]*It is a[^]*&lt;b(>|&gt;)bin/);
  assert.deepEqual([0.6, subject.endS].map((timeS) => foreground(timeS).includes("★ toilet")), [false, true]);
});

browserTest("pictures that do not fit in the page come from the run folder, and it says so", async () => {
  await using server = answering();
  const { dir, results: [{ episode }] } = await run(looking(server, 3));
  // A PNG ends at its last chunk, whatever follows.
  Deno.writeFileSync(join(dir, episode, "000-image.png"), new Uint8Array(4e6), { append: true });
  await grade(dir);
  await using browser = await openBrowser();
  const { page } = browser;
  await openReplay(page, join(dir, "report.html"));
  await page.getByText("it loads 2 of these from the run folder").waitFor();
  await isLoaded(page);
  await openReplay(page, tempFile("moved.html", Deno.readTextFileSync(join(dir, "report.html"))));
  await page.locator(".latest").getByText("Only in the run folder").waitFor();
});

browserTest("a conversation's picture stands at the turn that first sent it, with the reply", async () => {
  await using server = modelServer((_, i) => chatReply(toolCall(`call${i}`, i === 0 ? "look" : "finish")));
  const { dir } = await run({ ...looking(server, 0), agents: ["llm_tools"] });
  await using browser = await openBrowser();
  const { page } = browser;
  await openReplay(page, join(dir, "report.html"), "llm_tools");
  await page.locator(".strip button").last().click();
  await page.locator(".latest").getByText("finish({})").waitFor();
  await isLoaded(page);
  await page.getByText("No fitting piece was ever").waitFor();
  assert.deepEqual([browser.errors, browser.requests.length], [[], 1]);
});

browserTest("the live page shows the pictures and the explored floor, and no false believed pose", async () => {
  await using server = answering();
  await using browser = await openBrowser();
  const { page } = browser;
  const { done } = await watch(page, { speed: 4, ...looking(server, 3) });
  await isLoaded(page);
  await page.getByText("from its start").waitFor();
  assert.equal(await page.locator(".believed, .chance, section.search").count(), 0);
  assert.equal(await page.locator(".explored").count(), 1);
  await done;
  assert.deepEqual(browser.errors, []);
});
