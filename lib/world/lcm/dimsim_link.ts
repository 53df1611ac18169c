import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { AT_REST, clamp, norm, type Velocity, wrapRad } from "../../geometry/mod.ts";
import { jsonOrText, quote } from "../../input/mod.ts";
import { placementOf } from "../../ros_messages/mod.ts";
import { type Case, type Scene, slug } from "../../scene/mod.ts";
import { type LinkHooks, RobotLink } from "../robot_link.ts";
import type { DimsimSettings } from "../settings/mod.ts";
import { WorldLost } from "../world.ts";
import { twistPacket } from "./messages.ts";

/** The bridge gives poses only to the socket that opened first, which is normally its page's. */
const EVICT_PAGE = "setTimeout(() => window.__dimosBridge.wsControl.close())";
const NAME_SCENE = 'return new URLSearchParams(location.search).get("scene") || window.__dimosScene';
/** These two fields multiply each command; they are no limits. */
const TRUE_SPEEDS = { type: "embodimentConfig", maxSpeed: 1, turnRate: 1 };
const POSE_WAIT_S = 0.3;
/** The page connects again 2 s after it is evicted. */
const EVICT_EVERY_MS = 3000;
const PAGE_WAIT_MS = 5000;
const ASK_EVERY_MS = 100;
const PLACED_M = 0.05;
const FACING_RAD = 0.01;
const MAX_TURN_RADPS = 2;
const TURN_GAIN_PER_S = 4;
const TURN_PERIOD_S = 0.04;

/** Its axes are Three.js's: ROS (x, y, z) is (z, x, y). */
const messageSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("pose"), x: z.number(), y: z.number(), z: z.number(), yaw: z.number() }),
  z.object({ type: z.literal("embodimentConfig") }),
  z.object({ type: z.literal("execResult"), id: z.string(), result: z.string().optional().catch(undefined) }),
]);

/**
 * DimSim, through its bridge's control socket, which carries LCM packets one way and JSON poses the other. Only one
 * socket gets the poses, so the page's picture freezes until the run ends. DimSim's speed multipliers are set to 1, and
 * left there. Its robot cannot move sideways, so every arm gets a differential drive, and it may be taller than ours.
 * If the page does not name its scene within {@link PAGE_WAIT_MS} ms, that is a warning.
 *
 * @reference External robots
 */
export class DimsimLink extends RobotLink {
  readonly flag = "--dimsim";
  readonly commandAdvice =
    "DimSim passes commands to its physics over its LCM bus, so check that its host has multicast on loopback";
  readonly #url: URL;
  /** What the page has answered, by the id of the script. */
  readonly #answers = new Map<string, string | undefined>();
  #socket: WebSocket | undefined;
  #loadedScene: string | undefined;
  #heightM = 0;
  #sequence = 0;
  #hasEvictedPage = false;

  constructor(settings: DimsimSettings, hooks: LinkHooks) {
    super({ ...settings, odom: "DimSim's control socket" }, hooks);
    this.#url = new URL(settings.url);
    this.#url.searchParams.set("ch", "control");
  }

  async prepare({ id, start: [x, y, yawRad] }: Case, scene: Scene): Promise<void> {
    const { waitS } = this.settings;
    if (!this.odometry) {
      await this.#takeControl();
      this.#loadedScene = await this.#askPage(NAME_SCENE, () => this.waitUntil(() => false, ASK_EVERY_MS / 1000));
    }
    this.#checkScene(scene.id);
    this.#tell(TRUE_SPEEDS);
    this.send(AT_REST);
    await this.awaitFreshOdometry(() => "");
    // It falls very slowly, so it keeps its height.
    this.#tell({ type: "teleport", x: y, y: this.#heightM, z: x });
    const isPlaced = (): boolean => norm(this.pose.x - x, this.pose.y - y) < PLACED_M;
    const hasLanded = await this.waitUntil(isPlaced, waitS);
    if (hasLanded) await this.#turnTo(yawRad);
    if (hasLanded && isPlaced()) return;
    throw new WorldLost(
      `DimSim's robot does not stay at the start of the case ${quote(id)}: ` +
        `check that the scene is the one that DimSim has loaded`,
    );
  }

  send(command: Velocity): void {
    if (this.#socket?.readyState === WebSocket.OPEN) {
      this.#socket.send(twistPacket("/cmd_vel", this.#sequence++, command));
    }
  }

  /** A page that connected while we held its place, whoever evicted it, gets poses only by connecting once more. */
  protected async close(): Promise<void> {
    const hasPage = this.#answers.size > 0;
    if (hasPage) await this.#askPage(EVICT_PAGE, () => sleep(ASK_EVERY_MS));
    else if (this.odometry || this.#hasEvictedPage) this.#runInPage(EVICT_PAGE);
    this.#socket?.close();
  }

  #tell(message: object): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  #runInPage(code: string, id = "naveval"): void {
    this.#tell({ type: "exec", id, code });
  }

  /** Repeats a script until it is answered, as a page that is connecting again hears nothing. */
  async #askPage(code: string, pause: () => Promise<unknown>): Promise<string | undefined> {
    const id = crypto.randomUUID();
    const endMs = performance.now() + PAGE_WAIT_MS;
    while (!this.#answers.has(id) && this.#socket?.readyState === WebSocket.OPEN && performance.now() < endMs) {
      this.#runInPage(code, id);
      await pause();
    }
    return this.#answers.get(id);
  }

  #checkScene(id: string): void {
    const loaded = this.#loadedScene;
    if (loaded === undefined) {
      return this.warn(`DimSim's page did not name its scene, so nothing checked that it is ${quote(id)}`);
    }
    if (slug(loaded, loaded).toLowerCase() === slug(id, id).toLowerCase()) return;
    throw new WorldLost(
      `DimSim has loaded the scene ${quote(loaded)}, and the case is in ${
        quote(id)
      }: start DimSim with --scene ${id}. ` +
        `If they are the same place, give the scene file the "id" ${quote(slug(loaded, loaded))}`,
    );
  }

  /** A socket is never promoted, so it opens new ones until one is given poses. */
  async #takeControl(): Promise<void> {
    const { waitS } = this.settings;
    const endMs = performance.now() + waitS * 1000;
    let evictedMs = -Infinity;
    do {
      this.#socket?.close();
      const socket = new WebSocket(this.#url);
      this.#socket = socket;
      socket.onmessage = ({ data }) => {
        if (socket === this.#socket && typeof data === "string") this.#hear(data);
      };
      socket.onclose = () => {
        if (socket === this.#socket) {
          this.lostReason = `${this.odometry ? "Lost the link to" : "Cannot reach"} DimSim at ${this.#url.origin}`;
        }
      };
      await this.waitUntil(() => socket.readyState === WebSocket.OPEN, waitS);
      if (await this.waitUntil(() => this.odometry !== undefined, POSE_WAIT_S)) return;
      if (performance.now() - evictedMs < EVICT_EVERY_MS) continue;
      this.#runInPage(EVICT_PAGE);
      this.#hasEvictedPage = true;
      evictedMs = performance.now();
    } while (performance.now() < endMs);
    throw new WorldLost(
      `DimSim at ${this.#url.origin} gave no pose within ${waitS} s: check that its page has loaded the scene, and that nothing else is driving it`,
    );
  }

  #hear(text: string): void {
    const { data } = messageSchema.safeParse(jsonOrText(text));
    // A page that loads again sends its own multipliers.
    if (data?.type === "embodimentConfig") this.#tell(TRUE_SPEEDS);
    if (data?.type === "execResult") this.#answers.set(data.id, data.result);
    if (data?.type !== "pose") return;
    this.#heightM = data.y;
    this.hearOdometry({ ...placementOf({ x: data.z, y: data.x, yawRad: data.yaw }), frame: "world" });
  }

  /** A teleport keeps the old heading. */
  async #turnTo(yawRad: number): Promise<void> {
    const endMs = performance.now() + this.settings.waitS * 1000;
    const errorRad = (): number => wrapRad(yawRad - this.pose.yawRad);
    try {
      while (Math.abs(errorRad()) > FACING_RAD) {
        if (performance.now() > endMs) {
          throw new WorldLost(`DimSim's robot does not turn to the case's heading: ${this.commandAdvice}`);
        }
        this.send({ ...AT_REST, turnRadps: clamp(TURN_GAIN_PER_S * errorRad(), -MAX_TURN_RADPS, MAX_TURN_RADPS) });
        await this.waitUntil(() => false, TURN_PERIOD_S);
      }
    } finally {
      this.send(AT_REST);
    }
    await this.awaitFreshOdometry(() => "");
  }
}
