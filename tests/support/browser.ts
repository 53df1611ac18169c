import fs from "node:fs";
import { delimiter, join } from "node:path";

// Playwright looks in /proc for signs of WSL, which Deno allows only with every permission. It is told there are none.
const { existsSync } = fs;
fs.existsSync = (path) => !String(path).startsWith("/proc/") && existsSync(path);
const { chromium } = await import("playwright-core");

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const executablePath = Deno.env.get("CHROMIUM") ??
  NAMES.flatMap((name) => Deno.env.get("PATH").split(delimiter).map((dir) => join(dir, name))).find((path) =>
    existsSync(path)
  );

let launched;
Deno.test.afterAll(async () => await (await launched)?.close());

/** A page that notes every console error and request. A file's pages share one Chromium, and none of their state. */
export async function openBrowser(options = {}) {
  launched ??= chromium.launch({ executablePath });
  const page = await (await launched).newPage(options);
  const errors = [];
  const requests = [];
  page.setDefaultTimeout(20_000);
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("request", (request) => request.url().startsWith("data:") || requests.push(request.url()));
  return { page, errors, requests, [Symbol.asyncDispose]: () => page.context().close() };
}

/** A test in real Chromium. It is ignored on a machine that has none; `.ci/run` installs one. */
export const browserTest = (name, fn) => Deno.test({ name, fn, ignore: !executablePath });

export const PHONE = { viewport: { width: 390, height: 750 } };
