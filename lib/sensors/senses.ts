import { type Channel, CHANNEL_NAMES, type Observation, SENSORS } from "./channels.ts";
import type { Moment, SensorReader, SensorSetup } from "./sensor.ts";

/** The sensors of one episode: those that its agent needs, and no others. */
export class Senses {
  readonly #names: readonly Channel[];
  readonly #readers: readonly SensorReader<unknown>[];
  readonly #visitors: readonly SensorReader<unknown>[];

  constructor({ task, seed }: Omit<SensorSetup, "needs">, needs: readonly Channel[]) {
    const setup = { task, seed, needs };
    this.#names = CHANNEL_NAMES.filter((name) => needs.includes(name));
    this.#readers = this.#names.map((name) => SENSORS[name](setup));
    this.#visitors = this.#readers.filter(({ visit }) => visit);
  }

  /** Is told of every step, whether or not the agent then observes. */
  visit(x: number, y: number, leg: number): void {
    for (const reader of this.#visitors) reader.visit!(x, y, leg);
  }

  observe(moment: Moment): Observation<Channel> {
    const observation: Record<string, unknown> = { timeS: moment.timeS };
    for (let i = 0; i < this.#names.length; i++) observation[this.#names[i]] = this.#readers[i].read(moment);
    return observation as Observation<Channel>;
  }
}
