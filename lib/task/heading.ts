/** The piece that a searcher has set out for. A recording keeps it among a decision's events, as it steers nothing. */
export interface Heading {
  readonly id: string;
  /** The walk that it weighed against the piece's chance. Absent where it was told where to go. */
  readonly walkM?: number;
  /** Whether it saw the item there in passing, and is going back. */
  readonly hasSeenItem?: boolean;
}

const EVENT = /^(heading_for|going_back_to)(?:\(([\d.]+) m\))? (.*)$/s;

/** Such as `heading_for(2.4 m) bed_1`. */
export function headingEvent({ id, walkM, hasSeenItem }: Heading): string {
  const walk = walkM === undefined ? "" : `(${walkM.toFixed(1)} m)`;
  return `${hasSeenItem ? "going_back_to" : "heading_for"}${walk} ${id}`;
}

/** Undefined for any other event. */
export function parseHeading(event: string): Heading | undefined {
  const match = event.match(EVENT);
  if (!match) return undefined;
  const [, verb, walk, id] = match;
  return { id, walkM: walk ? Number(walk) : undefined, hasSeenItem: verb === "going_back_to" || undefined };
}
