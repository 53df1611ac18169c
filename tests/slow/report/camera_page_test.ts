import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { moversOf, RunFolder } from "../../../lib/recording/mod.ts";
import { rendererOf } from "../../../lib/report/pictures/frames.ts";
import { press, watch } from "../../live/support.ts";
import { browserTest, openBrowser, PHONE } from "../../support/browser.ts";
import { agentFile, drive, room, run, scriptedAgent } from "../../support/run.ts";

const scene = room({
  robot: { camera: { width: 64, height: 48 } },
  obstacles: [{ id: "crate", shape: "box", center: [6, 3], size: [1, 1], color: "purple" }],
  movers: [{ id: "walker", start: [4, 4, 0], goals: [[4, 2]] }],
});

/** Waits until the canvas holds a frame, but for what the page's rounding of poses moves. */
const untilShown = (page, { rgba }) =>
  page.waitForFunction((wanted) => {
    const shown = document.querySelector(".camera canvas")?.getContext("2d").getImageData(0, 0, 64, 48).data;
    return shown?.filter((byte, i) => Math.abs(byte - wanted[i]) > 30).length < 40;
  }, [...rgba]);

browserTest(
  "a replay shows the robot's view at each moment, with movers, whether or not the agent got it",
  async () => {
    const looker = agentFile(`() => () => ({ kind: "give_up" })`, ["camera"], "looker");
    const { dir, results } = await run({ scenes: [scene], agents: [scriptedAgent([drive(0.4, 2)], "blind"), looker] });
    const folder = RunFolder.open(dir);
    const key = results.find(({ arm }) => arm === "blind");
    const { steps } = folder.episode(key).readRecording();
    const render = rendererOf(folder.sceneOf(key), folder.sceneOf(key).robot.camera);
    const frameAt = (step) => render(step.pose, moversOf(step));
    await using browser = await openBrowser({ ...PHONE, colorScheme: "dark" });
    const { page } = browser;
    await page.goto(`${pathToFileURL(join(dir, "report.html"))}#/cases`);
    await page.locator("table.grid a[href*=blind]").click();
    await page.getByText("the agent does not get it").waitFor();
    await untilShown(page, frameAt(steps[0]));
    await page.keyboard.press("Shift+ArrowRight");
    await untilShown(page, frameAt(steps.at(-1)));
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), PHONE.viewport.width);
    await page.locator(".legend").getByText("looker").click();
    await page.getByText("the agent gets it at 64 × 48").waitFor();
    assert.deepEqual(browser.errors, []);
  },
);

browserTest("the live page shows the robot's view", async () => {
  await using browser = await openBrowser();
  const { page } = browser;
  const agents = [scriptedAgent([drive(0, 10), drive(0, 10)], "still")];
  const { done } = await watch(page, { speed: 1, agents, scenes: [{ ...scene, movers: [] }] });
  await page.waitForFunction(() => {
    const canvas = document.querySelector(".camera canvas");
    const [red, green, blue] = canvas?.getContext("2d").getImageData(32, 28, 1, 1).data ?? [];
    return red > green + 20 && blue > red;
  });
  await press(page, "Skip episode");
  await done;
  assert.deepEqual(browser.errors, []);
});
