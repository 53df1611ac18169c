import { armSpec, usesServer } from "../../model/mod.ts";
import { type Arm, hasAgent, isExternal, type Manifest, robotNameOf } from "../../recording/mod.ts";
import { shellWord } from "../tables/commands.ts";
import type { SiteRun } from "./comparable.ts";

/** A flag for each value that is set. */
function flags(name: string, ...values: unknown[]): string[] {
  return values.filter((value) => value !== undefined).map((value) => `--${name} ${shellWord(String(value))}`);
}

function localFile(path: string): string {
  return path.startsWith(".") ? path : `./${path}`;
}

/** A command may hold a key, so it is not shown. */
function agentFlags({ agent, command, projectFile, options }: Arm): string[] {
  const settings = Object.entries(options)
    .map(([key, value]) => `${key}=${typeof value === "string" ? value : JSON.stringify(value)}`);
  return [
    ...command ? ['--agent "exec:$AGENT_COMMAND"'] : flags("agent", projectFile ? localFile(projectFile) : agent),
    ...flags("set", ...settings),
  ];
}

/** Nor is a server's address, which may be private. */
function modelFlags(arm: Arm, { options }: Manifest): string[] {
  if (!usesServer(arm)) return flags("model", arm.model ?? undefined);
  const spec = armSpec(arm, options);
  if (spec.extraBody) return ["--models models.json", ...flags("model", arm.model)];
  return [
    ...flags("model", spec.model),
    ...spec.api === "chat"
      ? [`--api ${spec.usesResponses ? "responses" : "chat"}`, ...flags("readout", arm.readout)]
      : [],
    ...spec.baseUrl ? ['--base-url "$BASE_URL"'] : [],
    ...spec.apiKeyEnv ? ["--api-key-env MODEL_API_KEY"] : [],
    ...flags("image-form", spec.imageForm),
  ];
}

/** A run that does not say how its cases were chosen still has its scenes. */
function caseFlags({ name, manifest: { selection, scenes } }: SiteRun): string[] {
  if (!selection) {
    const cases = scenes.flatMap(({ id, cases }) => cases.map((one) => `${id}/${one}`));
    return [...flags("scene", `runs/${name}/scenes`), ...flags("case", ...cases)];
  }
  return [
    ...flags("suite", ...selection.suites),
    ...flags("scene", ...selection.scenes),
    ...flags("case", ...selection.cases),
    ...flags("tag", ...selection.tags),
    ...flags("limit", selection.limit),
    ...flags("sample", selection.sample),
  ];
}

/** How a robot of this name was given, if it is a preset. */
function presetFlag(robot: string): string {
  return robot.replace(/_noisy$/, "+noise").replace(/_localized$/, "+localized");
}

function conditionFlags(arm: Arm, { options, selection }: Manifest): string[] {
  const { seeds, camera, instructions = [], shard } = options;
  const robot = robotNameOf(arm, options);
  return [
    ...seeds.length > 1 ? flags("seeds", seeds.length) : flags("seed", seeds[0] || undefined),
    ...flags("robot", robot && (selection?.robots[robot] ?? presetFlag(robot))),
    ...flags("camera", camera && `${camera.width}x${camera.height}`),
    ...flags("latency", arm.latency ?? options.latency),
    ...flags("error-rate", arm.errorRate),
    ...flags("twin-answers", arm.twinAnswers?.join(",")),
    ...flags("instruction-at", ...instructions.map(({ atS, text }) => `${atS}=${text}`)),
    ...arm.blindOf ? ["--blind"] : [],
    ...flags("shard", shard && `${shard.index}/${shard.count}`),
  ];
}

/** The command that drives an arm's episodes again. An MCP client has none, nor has a run outside our simulator. */
export function repeatCommand(run: SiteRun, arm: Arm): string | undefined {
  const { manifest } = run;
  if (!hasAgent(arm) || arm.isMcpClient || manifest.arms.some(isExternal)) return undefined;
  return [
    "naveval eval",
    ...agentFlags(arm),
    ...modelFlags(arm, manifest),
    ...flags("task", ...manifest.tasks?.map(({ projectFile }) => localFile(projectFile)) ?? []),
    ...caseFlags(run),
    ...conditionFlags(arm, manifest),
  ].join(" ");
}
