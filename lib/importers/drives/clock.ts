/** Messages can be recorded a little out of order. Stamps that go further back are no clock. */
const MAX_DISORDER_S = 1;

/** When a message says that it was made, and when it was recorded. */
export interface Stamped {
  readonly stampS: number;
  readonly loggedS: number;
}

/** Times messages by their stamps if those are a clock, or else by when they were recorded. */
export function inOrderOfTime<T extends Stamped>(messages: readonly T[]): (T & { timeS: number })[] {
  const hasClock = messages.at(-1)!.stampS > messages[0].stampS &&
    messages.every(({ stampS }, i) => i === 0 || stampS >= messages[i - 1].stampS - MAX_DISORDER_S);
  const timed = messages.map((message) => ({ ...message, timeS: hasClock ? message.stampS : message.loggedS }));
  if (hasClock) {
    // A latched message is sent to the recorder as it starts, with a stamp from long before.
    const [first, second] = timed;
    const receivedS = second.timeS - (second.loggedS - first.loggedS);
    if (receivedS > first.timeS + MAX_DISORDER_S) first.timeS = receivedS;
  }
  return timed.sort((a, b) => a.timeS - b.timeS);
}
