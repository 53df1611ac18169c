import type { Random } from "../../random/mod.ts";
import type { Item, Scene } from "../../scene/mod.ts";
import { isKindOf, knownItemLabel, labelKey, type Need, NEEDS } from "../../task/mod.ts";
import { pick } from "../homes/measure.ts";
import { type Clue, cluesOf, drawClue } from "./clues.ts";
import { type Piece, piecesOf } from "./pieces.ts";
import { mentionsAny } from "./words.ts";

export const REQUEST_KINDS = ["named", "by_need", "hinted"] as const;
export type RequestKind = typeof REQUEST_KINDS[number];

/** One way to ask for an item, with the items that would do. */
export interface SearchRequest {
  readonly kind: RequestKind;
  readonly text: string;
  readonly items: readonly Item[];
}

/**
 * Words the requests for the items of one scene. For `named` and `hinted`, any item with the label, or one that ends in
 * it, will do. For `by_need`, any that meets the need will. The needs are model-labelled, and cover the labels in
 * `lib/task/search/item_table.json`. An item with another label gets no `by_need` case, and meets no need.
 *
 * @reference Generated cases
 */
export class RequestWriter {
  /** The labels that can be asked for, in an order that says nothing of where they lie. */
  readonly labels: readonly string[];
  /** Those that cannot, as an obstacle goes by the same name. */
  readonly labelsOnMap: readonly string[];
  readonly #items: readonly Item[];
  readonly #pieces: readonly Piece[];
  readonly #clues: readonly Clue[];
  readonly #needs: readonly Need[];

  constructor(scene: Scene) {
    this.#items = scene.items ?? [];
    this.#pieces = piecesOf(scene);
    this.#clues = cluesOf(scene, this.#pieces);
    // A basketball on the floor is a piece of the map. It would answer the request, yet not count.
    const pieceLabels = [...new Set(this.#pieces.map(({ label = "" }) => label))];
    const isOnMap = (label: string): boolean => pieceLabels.some((piece) => isKindOf(piece, label));
    const spellings = this.#items.map(({ label }) => label).sort();
    const labels = [...new Map(spellings.map((label) => [labelKey(label), label])).values()];
    this.labels = labels.filter((label) => !isOnMap(label));
    this.labelsOnMap = labels.filter(isOnMap);
    // No need lists a "coffee mug", yet one may well meet a need that a mug does.
    const unknownLabels = labels.filter((label) => !knownItemLabel(label));
    const isInDoubt = (label: string): boolean => isOnMap(label) || unknownLabels.some((one) => isKindOf(one, label));
    this.#needs = NEEDS.filter((need) => !need.labels.some(isInDoubt) && !mentionsAny(need.request, labels));
  }

  /** The named request, then the one by need and the hinted one where there are words for them. */
  draw(random: Random, label: string): SearchRequest[] {
    const alike = this.#itemsCalled([label]);
    const items = this.#items.filter((item) => alike.includes(item) || isKindOf(item.label, label));
    const named: SearchRequest = { kind: "named", text: `Find the ${label}.`, items };
    const requests = [named];
    const needs = this.#needs.filter(({ labels }) => labels.map(labelKey).includes(labelKey(label)));
    if (needs.length > 0) {
      const need = pick(random, needs);
      requests.push({ kind: "by_need", text: need.request, items: this.#itemsCalled(need.labels) });
    }
    const holders = this.#pieces.filter(({ id }) => named.items.some(({ on }) => on === id));
    const clue = drawClue(random, this.#clues, this.#pieces, label, holders);
    if (clue) requests.push({ kind: "hinted", text: `${named.text} ${clue}`, items: named.items });
    return requests;
  }

  #itemsCalled(labels: readonly string[]): Item[] {
    const keys = labels.map(labelKey);
    return this.#items.filter(({ label }) => keys.includes(labelKey(label)));
  }
}
