import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { browserTest, openBrowser, PHONE } from "../../support/browser.ts";
import { room, run } from "../../support/run.ts";
import { chatReply, modelServer, toolCall } from "../../support/server.ts";

const WORDS = '</script><img src=x onerror="alert(1)">';
const REPLIES = [
  toolCall("a", "fly", {}, { content: WORDS, reasoning_content: "It is far." }),
  toolCall("b", "go_to", { x: 2, y: 3 }),
  toolCall("c", "finish"),
];

browserTest("the live page and the replay show the conversation, as text", async () => {
  await using browser = await openBrowser(PHONE);
  const { page } = browser;
  await using server = modelServer((_, index) => chatReply(REPLIES[index]));
  let opening;
  const { dir } = await run({
    agents: ["llm_tools"],
    scenes: [room({ testCase: { goal: { point: [2, 3] } } })],
    models: ["m"],
    baseUrl: server.url,
    render: { speed: 100, onListen: (url) => opening = page.goto(url) },
  });
  await opening;
  const assertWhole = async () => {
    await page.getByText("finish({})").waitFor();
    const text = await page.getByRole("log").innerText();
    for (const part of [WORDS, "Reasoning", 'go_to({"x":2,"y":3})', "The robot drove to (2, 3)"]) {
      assert.ok(text.includes(part), part);
    }
    assert.match(await page.locator(".message.failed").innerText(), /no tool "fly"/);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), PHONE.viewport.width);
  };
  await assertWhole();
  const lastMessage = () => page.locator(".message").last().innerText();
  assert.match(await lastMessage(), /^result/);

  await page.goto(`${pathToFileURL(join(dir, "report.html"))}#/episode/llm_tools@m/room/go/0`);
  await page.getByText("fly({})").waitFor();
  assert.equal(await page.locator(".message.assistant").count(), 1);
  await page.getByRole("button", { name: "Next turn" }).click();
  await page.locator(".message.failed").waitFor();
  await page.getByRole("button", { name: "Next turn" }).click();
  await assertWhole();
  assert.match(await lastMessage(), /^model/);
  await page.keyboard.press("Shift+ArrowRight");
  await page.getByRole("heading", { name: "The end" }).waitFor();
  assert.match(await lastMessage(), /^result/);
  assert.deepEqual(browser.errors, []);
});
