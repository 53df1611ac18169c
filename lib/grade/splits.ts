import { BUNDLED_TASKS, traitsOf } from "../task/mod.ts";
import { type Result, SET_TAGS } from "./metrics/episode_metrics.ts";

/** A part of a run that gets a leaderboard of its own, with the test of its episodes. */
type Split = readonly [key: string, has: (result: Result) => boolean];

const TAGS = [...SET_TAGS, ...BUNDLED_TASKS.flatMap((task) => traitsOf(task).kinds)];
/** Keeps a task that is named like one of those tags apart from it. */
const TASK_PREFIX = "task:";

/** The key of a task's split. */
export function taskKey(task: string): string {
  return TAGS.includes(task) ? TASK_PREFIX + task : task;
}

/** What one of a task's tags goes by. A kind of request that another of the tasks has too is told apart by its task. */
export function kindKey(task: string, tag: string, tasks: Iterable<string>): string {
  const owners = [...tasks].filter((one) => traitsOf(one).kinds.includes(tag));
  return owners.length > 1 && owners.includes(task) ? `${task}, ${tag}` : tag;
}

function taskSplits(name: string, ran: ReadonlySet<string>): Split[] {
  const isOwn = ({ task }: Result): boolean => task === name;
  const kindSplit = (kind: string): Split => [kindKey(name, kind, ran), (one) => isOwn(one) && one.tags.includes(kind)];
  return [[taskKey(name), isOwn], ...traitsOf(name).kinds.map(kindSplit)];
}

/** The tuning and held-out cases, and then each task with its kinds of request. */
export function splitsOf(results: readonly Result[]): Split[] {
  const ran = new Set(results.map(({ task }) => task));
  const tasks = new Set([...BUNDLED_TASKS.filter((name) => ran.has(name)), ...ran]);
  return [
    ...SET_TAGS.map((tag): Split => [tag, ({ tags }) => tags.includes(tag)]),
    ...[...tasks].flatMap((name) => taskSplits(name, ran)),
  ];
}

export function splitTitle(key: string): string {
  return TAGS.includes(key) ? `Tagged ${key}` : `Task ${key.replace(TASK_PREFIX, "")}`;
}
