import { AgentLost, type AgentMessage, type Introduction, type Link } from "./protocol.ts";

/** The running copies of one agent. Each drives one episode at a time, and is kept for the next. */
export class LinkPool {
  readonly #open: () => Link;
  readonly #loadTimeoutS: number;
  readonly #signal: AbortSignal | undefined;
  readonly #idle = new Set<Link>();

  constructor(open: () => Link, loadTimeoutS: number, signal?: AbortSignal) {
    this.#signal = signal;
    this.#open = open;
    this.#loadTimeoutS = loadTimeoutS;
  }

  /** Starts a copy, and leaves it ready for an episode. */
  async introduce(): Promise<Introduction> {
    const { link, introduction } = await this.#start();
    this.giveBack(link);
    return introduction;
  }

  async take(): Promise<Link> {
    const [idle] = this.#idle;
    if (!idle) return (await this.#start()).link;
    this.#idle.delete(idle);
    return idle;
  }

  giveBack(link: Link): void {
    this.#idle.add(link);
    link.label = undefined;
    link.listener = (message) => {
      if (message instanceof AgentLost) this.#idle.delete(link);
    };
  }

  async closeIdle(): Promise<void> {
    const links = [...this.#idle];
    this.#idle.clear();
    await Promise.all(links.map((link) => link.finish?.()));
    for (const link of links) link.close();
  }

  async #start(): Promise<{ link: Link; introduction: Introduction }> {
    const link = this.#open();
    const first = Promise.withResolvers<AgentMessage | AgentLost>();
    const late = new AgentLost(
      `it did not finish loading within ${this.#loadTimeoutS} s; if it needs longer, raise --agent-timeout`,
    );
    const timer = setTimeout(() => first.resolve(late), this.#loadTimeoutS * 1000);
    const interrupt = (): void => first.resolve(new AgentLost("it was interrupted as it loaded"));
    if (this.#signal?.aborted) interrupt();
    this.#signal?.addEventListener("abort", interrupt);
    link.listener = first.resolve;
    const message = await first.promise;
    clearTimeout(timer);
    this.#signal?.removeEventListener("abort", interrupt);
    if (!(message instanceof AgentLost) && message.type === "agent") {
      link.readsConstants = message.readsConstants;
      return { link, introduction: message };
    }
    link.close();
    if (message instanceof AgentLost) throw message;
    throw new AgentLost(message.type === "fault" ? message.message : 'its first message must have the type "agent"');
  }
}
