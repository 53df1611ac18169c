import { outerRadiusM, type Robot } from "../../scene/mod.ts";
import { metres, pointText, situation } from "./situation.ts";
import type { View } from "./view.ts";

export const NUDGE = "You called no tool, so nothing happened. Reply with a tool call.";

/** Stands for the reply of an MCP client that has left its episode. */
export const CLIENT_LEFT = { role: "assistant", content: "(The client left the episode.)", hasLeft: true } as const;

export const UNREAD_CALL = "Error: the server could not read your tool call, so nothing happened. Write it again.";

/** The result of a call that was under way when the episode ended. */
export function cutShort(view: View): string {
  return `The episode ended before this call was done.\n${situation(view)}`;
}

function rules(robot: Robot, maxTurns: number): string {
  return [
    `You control a mobile robot with a radius of ${metres(outerRadiusM(robot))}. You act only by calling tools.`,
    "Positions are (x, y) in metres, in a fixed world frame.",
    "A heading of 0 rad faces +x, and angles grow anticlockwise, so a positive turn is to the left.",
    "The robot stands still between calls. Each call's result says what happened and what is around the robot.",
    `Take a short way and touch nothing. Time is limited, and you may reply at most ${maxTurns} times.`,
  ].join("\n");
}

function taskLines({ request, goal, places, isSearch, camera }: View): string[] {
  if (camera) {
    return [
      "The robot has no map, and what is asked for may be in another room. Call look to see through its camera.",
      "Only the latest pictures stay in this conversation, so say in your replies what you have seen and where.",
      "",
      `Request: ${request}`,
      "Call finish once the robot has done that.",
      "To find something, bring the robot within 1 m of it, with no wall between. Seeing it is not enough.",
    ];
  }
  if (goal?.legsAfter) {
    return [
      `Request: ${request}`,
      "There are several goals, to be reached in order. You are told of one at a time, and of the next as you reach it.",
      `A goal is reached once the robot is within ${metres(goal.arrivalM)} of its edge, with no wall between.`,
      "Call finish only at the last goal.",
    ];
  }
  if (goal) {
    return [
      `Request: ${request}`,
      `The goal is the ${goal.label}, whose centre is at ${pointText(goal.center)}.`,
      `Call finish once the robot is within ${metres(goal.arrivalM)} of its edge, with no wall between.`,
    ];
  }
  if (!places) return [`Request: ${request}`, "Call finish once the robot has done that."];
  const near = places.length > 0 ? `within ${metres(places[0].arrivalM)} of its edge` : "near it";
  return [
    `Request: ${request}`,
    ...isSearch ? ["What is asked for lies on or in one of the places above."] : [],
    `A place is searched once the robot comes ${near}, with no wall between.`,
    isSearch ? "Call finish at the place that holds it." : "Call finish once the robot has done what is asked.",
  ];
}

function placeLines({ places }: View): string[] {
  if (!places) return [];
  const lines = places.map(({ id, label, room, center }) =>
    `${id}: ${label}, ${room ?? "no room"}, ${pointText(center)}`
  );
  return ["Places (id: kind, room, centre):", ...lines, ""];
}

/**
 * The system message of `llm_tools` holds the whole task, since a server that trims a conversation keeps that one. It
 * has the `goal` unless that is privileged, and then the `places`, with the tool `search`, unless they are privileged
 * too. With neither, finding a thing means coming within 1 m of it. The places come before the request, so that the
 * cases of a scene share a prompt cache.
 *
 * @reference Bundled agents
 */
export function systemPrompt(robot: Robot, maxTurns: number, view: View): string {
  return [rules(robot, maxTurns), "", ...placeLines(view), ...taskLines(view)].join("\n");
}

/** The user's first message. */
export function briefing(view: View): string {
  return [...taskLines(view), "", situation(view)].join("\n");
}
