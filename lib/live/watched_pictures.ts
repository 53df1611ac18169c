import type { ModelRequest } from "../model/mod.ts";
import type { EpisodeFolder } from "../recording/mod.ts";
import type { DecisionView } from "../report/web/report_types.ts";
import { picturesSentAt } from "../report/web/sent_pictures.ts";
import type { LivePicture } from "./web/live_types.ts";

/** They are all sent again with each new one. */
const MAX_PICTURES = 12;

/** Keeps the latest pictures that the episode on show sent. */
export class WatchedPictures {
  readonly #folder: EpisodeFolder;
  #latest: LivePicture[] = [];

  /** A conversation's pictures are read from `folder`. */
  constructor(folder: EpisodeFolder) {
    this.#folder = folder;
  }

  /** Gives those to show, or undefined if the decision sent none. `requests` are its own, by attempt. */
  add(decision: DecisionView, requests: ReadonlyMap<number, ModelRequest>): LivePicture[] | undefined {
    const added = picturesSentAt([decision]).flatMap((picture) => {
      const { call, file } = picture;
      const png = Object.values(requests.get(call.attempt)?.images ?? {})[call.pictures!.indexOf(file)] ??
        this.#folder.readPicture(file);
      return png ? [{ ...picture, decision: { ...decision, calls: undefined }, base64: png.toBase64() }] : [];
    });
    if (added.length === 0) return undefined;
    this.#latest = [...this.#latest, ...added].slice(-Math.max(MAX_PICTURES, added.length));
    return this.#latest;
  }
}
