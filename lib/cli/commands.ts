import type { CommandUnknownOpts } from "@commander-js/extra-typings";

/** What is known of a command before its module is loaded. */
export interface CommandEntry {
  /** Its line in `naveval --help`. */
  readonly summary: string;
  /** For a command that only programs call. */
  readonly isHidden?: true;
  readonly load: () => Promise<CommandUnknownOpts>;
}

/** Every command by its name, in the order of the help. */
export const COMMANDS: Readonly<Record<string, CommandEntry>> = {
  eval: {
    summary: "Run agents and the baselines, grade them and write a report",
    load: async () => (await import("./eval.ts")).evalCommand(),
  },
  list: {
    summary: "Show the bundled agents, their options, and the suites",
    load: async () => (await import("./list.ts")).listCommand(),
  },
  doctor: {
    summary: "Check a model's server and cost, or a task's cases",
    load: async () => (await import("./doctor.ts")).doctorCommand(),
  },
  init: {
    summary: "Start a project of your own in this folder",
    load: async () => (await import("./init.ts")).initCommand(),
  },
  mcp: {
    summary: "Let a coding agent or another MCP client drive",
    load: async () => (await import("./mcp.ts")).mcpCommand(),
  },
  explain: {
    summary: "Find where a model goes wrong, and what it costs",
    load: async () => (await import("./explain.ts")).explainCommand(),
  },
  report: {
    summary: "Write a run's report again, with charts, or a site of runs",
    load: async () => (await import("./report.ts")).reportCommand(),
  },
  grade: {
    summary: "Grade a run again, and print its tables",
    load: async () => (await import("./report.ts")).gradeCommand(),
  },
  compare: {
    summary: "Compare two runs case by case",
    load: async () => (await import("./compare.ts")).compareCommand(),
  },
  table: { summary: "Print a table for a paper", load: async () => (await import("./table.ts")).tableCommand() },
  export: {
    summary: "Write MCAP files or a training set",
    load: async () => (await import("./export.ts")).exportCommand(),
  },
  history: {
    summary: "Track a run's scores over time",
    load: async () => (await import("./history.ts")).historyCommand(),
  },
  replay: {
    summary: "Drive a run again offline, to check its results",
    load: async () => (await import("./replay.ts")).replayCommand(),
  },
  baselines: {
    summary: "Add the baselines that a run lacks",
    load: async () => (await import("./baselines.ts")).baselinesCommand(),
  },
  merge: { summary: "Join the shards of a run", load: async () => (await import("./merge.ts")).mergeCommand() },
  scene: {
    summary: "Import, generate and draw scenes, and add cases",
    load: async () => (await import("./scene/mod.ts")).sceneCommand(),
  },
  drive: {
    summary: "Grade drives that were recorded elsewhere",
    load: async () => (await import("./drive.ts")).driveCommand(),
  },
  gate: {
    summary: "Check that an edit changed what is asked, not the grading",
    load: async () => (await import("./gate.ts")).gateCommand(),
  },
  matrix: {
    summary: "Split a run into parallel GitHub Actions jobs",
    isHidden: true,
    load: async () => (await import("./matrix.ts")).matrixCommand(),
  },
  gym: {
    summary: "Serve the simulator to the Gymnasium environment",
    isHidden: true,
    load: async () => (await import("./gym.ts")).gymCommand(),
  },
};
