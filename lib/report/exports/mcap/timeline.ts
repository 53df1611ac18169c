import { appliedStepOf, type EpisodeKey, type Recording, type RunFolder, type Step } from "../../../recording/mod.ts";
import { attemptMessages } from "./attempts.ts";
import { cameraMessages } from "./camera.ts";
import { poseAt, ROBOT_FRAME, type Stamp, stampOf, WORLD_FRAME } from "./primitives.ts";
import { moversAt, robotBody, staticScene, trailPiece, wholeTrail } from "./scene.ts";
import type { Message } from "./topics.ts";

/** The messages of one step. */
export interface StepMessages {
  readonly timestamp: Stamp;
  readonly messages: readonly Message[];
}

function stateMessages({ timeS, pose: [x, y, yawRad], command, contact = "" }: Step): Message[] {
  const timestamp = stampOf(timeS);
  const pose = poseAt([x, y], 0, yawRad);
  const [forwardMps, leftMps, turnRadps] = command;
  const frames = { parent_frame_id: WORLD_FRAME, child_frame_id: ROBOT_FRAME };
  return [
    { topic: "/tf", data: { timestamp, ...frames, translation: pose.position, rotation: pose.orientation } },
    { topic: "/pose", data: { timestamp, frame_id: WORLD_FRAME, pose } },
    { topic: "/command", data: { timestamp, forwardMps, leftMps, turnRadps, contact } },
  ];
}

function decisionMessages({ steps, decisions }: Recording): Map<number, Message[]> {
  const byStep = new Map<number, Message[]>();
  let instruction = "";
  decisions.forEach((decision, index) => {
    const { step, action, events = [], calls = [] } = decision;
    const appliedStep = appliedStepOf(decision);
    instruction = decision.instruction ?? instruction;
    const data = {
      timestamp: stampOf(steps[appliedStep].timeS),
      index,
      step,
      appliedStep,
      kind: action?.kind ?? "",
      action: JSON.stringify(action ?? null),
      instruction,
      events,
      attempts: calls.map(({ attempt }) => attempt),
    };
    byStep.getOrInsert(appliedStep, []).push({ topic: "/decision", data });
  });
  return byStep;
}

/** A whole episode, in order of time. */
export function* timeline(run: RunFolder, key: EpisodeKey, recording: Recording): Generator<StepMessages> {
  const scene = run.sceneOf(key);
  const { steps, end: { reason, message = "", measures = {} } } = recording;
  const task = run.taskOf(key);
  const legs = task.legsAlong(steps);
  const attempts = attemptMessages(run.episode(key), recording);
  const decisions = decisionMessages(recording);
  const frameAt = run.arm(key.arm).usesCamera ? cameraMessages(scene, recording) : undefined;
  for (const [i, step] of steps.entries()) {
    const timestamp = stampOf(step.timeS);
    const messages = stateMessages(step);
    if (i > 0) messages.push({ topic: "/trail", data: trailPiece(steps, i) });
    else {
      messages.push(
        { topic: "/scene", data: staticScene(task, step) },
        { topic: "/robot", data: robotBody(scene, step) },
        { topic: "/whole_trail", data: wholeTrail(steps) },
      );
    }
    if (step.movers?.length) messages.push({ topic: "/movers", data: moversAt(scene, step) });
    messages.push(...frameAt?.(i) ?? [], ...attempts.get(i) ?? [], ...decisions.get(i) ?? []);
    if (task.legCount > 1 && legs[i] !== legs[i - 1]) {
      messages.push({ topic: "/leg", data: { timestamp, number: legs[i] + 1, count: task.legCount } });
    }
    if (i === steps.length - 1) {
      for (const [name, value] of Object.entries(measures)) {
        if (value !== null) messages.push({ topic: "/measure", data: { timestamp, name, value: Number(value) } });
      }
      messages.push({ topic: "/end", data: { timestamp, reason, message } });
    }
    yield { timestamp, messages };
  }
}
