/** The sentences of clues, which are model-labelled. Each holds however many items fit, and rooms of a kind there are. */

import { labelKey } from "./item_table.ts";

/** What each kind of room is for, by `labelKey`. Each phrase follows "a room". */
const ROOM_USES = new Map([
  ["bathroom", ["where people brush their teeth", "where we go to wash ourselves"]],
  ["bedroom", ["where someone sleeps", "where people spend the night"]],
  ["corridor", ["that people only walk through", "that just leads to the other rooms"]],
  ["diningroom", ["that is set aside for meals", "that we use only for eating together"]],
  ["kitchen", ["where meals are cooked", "where we prepare food"]],
  ["livingroom", ["where the family relaxes in the evening", "where we sit and chat with guests"]],
  ["study", ["that serves as a home office", "that is set aside for work"]],
  ["utilityroom", ["where the laundry is done", "where we wash and dry our shirts"]],
]);

/** "the sofa" where there is one, and otherwise "a sofa". */
function oneOf(label: string, count: number): string {
  if (count === 1) return `the ${label}`;
  if (/[^s]s$/.test(label)) return `some ${label}`;
  return `${/^[aeiou]/i.test(label) && !/^uti/i.test(label) ? "an" : "a"} ${label}`;
}

function anyOf(label: string, count: number): string {
  return `${count === 1 ? "the" : "any"} ${label}`;
}

export function inRoomWordings(label: string, count: number): string[] {
  const uses = ROOM_USES.get(labelKey(label));
  const rooms = uses?.map((use) => `a room ${use}`) ?? [oneOf(label, count)];
  return rooms.flatMap((room) => [
    `It is in ${room}.`,
    `I left it in ${room}.`,
    `Try ${room}.`,
    `You will find it in ${room}.`,
  ]);
}

export function notInRoomWordings(label: string, count: number): string[] {
  const room = anyOf(label, count);
  return [
    `It is not in ${room}.`,
    `Don't bother with ${room}.`,
    `I have looked, and it isn't in ${room}.`,
    `There is no point in searching ${room}.`,
    `You won't find it in ${room}.`,
  ];
}

export function besideWordings(label: string, count: number): string[] {
  const piece = oneOf(label, count);
  return [
    `Its place is right next to ${piece}.`,
    `Check the furniture beside ${piece}.`,
    `Whatever holds it stands close to ${piece}.`,
    `Look at what stands by ${piece}.`,
  ];
}

export function notOnWordings(label: string, count: number): string[] {
  const piece = anyOf(label, count);
  return [
    `It is not on or in ${piece}.`,
    `No need to check ${piece}.`,
    `I didn't leave it on or in ${piece}.`,
    `Searching ${piece} would be a waste of time.`,
  ];
}
