import { room, run } from "../support/run.ts";

/** Starts a watched run, by default of typesafe_policy, and opens its page. */
export async function watch(page, { speed, ...options }) {
  const listening = Promise.withResolvers();
  const done = run({
    agents: ["typesafe_policy"],
    scenes: [room()],
    ...options,
    render: { speed, onListen: listening.resolve },
  });
  done.catch(listening.reject);
  await page.goto(await listening.promise);
  return { done };
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export async function pause(page) {
  await press(page, "Pause");
  await page.getByRole("button", { name: "Resume" }).waitFor();
}

/** Whether an element is inside the window, with none of its text cut off. */
export const isInSight = (locator) =>
  locator.evaluate((node) => {
    const { top, bottom, right } = node.getBoundingClientRect();
    const isWhole = node.scrollWidth <= node.clientWidth && node.scrollHeight <= node.clientHeight;
    return isWhole && top >= 0 && bottom <= innerHeight && right <= innerWidth;
  });
