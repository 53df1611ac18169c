import { configureAgent } from "../../../lib/agent_host/mod.ts";
import { toPose, toWorld } from "../../../lib/geometry/mod.ts";
import { gradeLooseRecording } from "../../../lib/grade/mod.ts";
import { ARROWS_NEEDS, arrowsOptions, arrowsPolicy } from "../../../lib/protocols/arrows/mod.ts";
import { driveEpisode } from "../../../lib/runner/mod.ts";
import { taskOf } from "../../../lib/task/mod.ts";

/** Knows the true distances, and has only the moves that a model is offered. It goes by the robot's odometry. */
function oracle(task, onPick) {
  const start = toPose(task.testCase.start);
  const [leg] = task.legs;
  return (situation) => {
    onPick?.(situation);
    const { view: { pose }, moves, history } = situation;
    const inScene = (point) => toWorld(start, toWorld(pose, point));
    const here = inScene([0, 0]);
    const hereM = leg.shortestM(...here);
    const gainM = (move) => hereM - leg.shortestM(...inScene(move.way.at(-1)));
    const worth = (move) => gainM(move) - 0.5 * move.rangeM;
    const legs = moves.filter((move) => move.way).sort((a, b) => worth(b) - worth(a));
    const [x, y] = leg.shortestPath(...here)?.at(0.7) ?? here;
    const wantedRad = Math.atan2(y - here[1], x - here[0]) - start.yawRad - pose.yawRad;
    const facing = (turnRad) => Math.cos(wantedRad - turnRad);
    const [turn] = moves.filter((move) => !move.way).sort((a, b) => facing(b.turnRad) - facing(a.turnRad));
    const hasDithered = history.length > 1 && history.slice(-2).every((move) => !move.way);
    const isFacing = !turn || facing(0) >= facing(turn.turnRad) || hasDithered;
    const drives = legs.length > 0 && (worth(legs[0]) > 0.1 || isFacing);
    return { move: drives ? legs[0] : turn, stops: leg.contains(...here), chances: {} };
  };
}

export async function driveCase(task, definition, { options = {}, ...setup } = {}) {
  const agent = configureAgent({ name: "inline", definition }, options, 60);
  const recording = await driveEpisode({ task, agent, seed: 0, ...setup });
  return { ...gradeLooseRecording(task, recording), recording };
}

export function driveOracle(scene, testCase = scene.cases[0], { onPick, ...setup } = {}) {
  const task = taskOf(scene, testCase);
  const start = (context) => arrowsPolicy(context, oracle(task, onPick));
  return driveCase(task, { needs: ARROWS_NEEDS, options: arrowsOptions, start }, setup);
}
