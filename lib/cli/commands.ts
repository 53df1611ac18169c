import type { CommandUnknownOpts } from "@commander-js/extra-typings";

/** What is known of a command before its module is loaded. */
export interface CommandEntry {
  readonly name: string;
  readonly alias?: string;
  /** Its section of `naveval --help`. A command that only programs call has none, and is hidden. */
  readonly heading?: string;
  /** Its line in that section. */
  readonly summary: string;
  readonly load: () => Promise<CommandUnknownOpts>;
}

const RUN = "To make a run:";
const READ = "With a run:";
const OTHER = "Scenes, recorded drives and checks:";

/** Every command, in the order of the help. */
export const COMMANDS: readonly CommandEntry[] = [
  {
    name: "eval",
    heading: RUN,
    summary: "Run agents and the baselines, grade them and write a report",
    load: async () => (await import("./eval.ts")).evalCommand(),
  },
  {
    name: "list",
    heading: RUN,
    summary: "Show the bundled agents, their options, and the suites",
    load: async () => (await import("./list.ts")).listCommand(),
  },
  {
    name: "doctor",
    heading: RUN,
    summary: "Check a model's server and cost, or a task's cases",
    load: async () => (await import("./doctor.ts")).doctorCommand(),
  },
  {
    name: "init",
    heading: RUN,
    summary: "Start a project of your own in this folder",
    load: async () => (await import("./init.ts")).initCommand(),
  },
  {
    name: "mcp",
    heading: RUN,
    summary: "Let a coding agent or another MCP client drive",
    load: async () => (await import("./mcp.ts")).mcpCommand(),
  },
  {
    name: "explain",
    heading: READ,
    summary: "Find where a model goes wrong, and what it costs",
    load: async () => (await import("./explain.ts")).explainCommand(),
  },
  {
    name: "report",
    alias: "grade",
    heading: READ,
    summary: "Grade a run again; write its report, charts or a site",
    load: async () => (await import("./report.ts")).reportCommand(),
  },
  {
    name: "compare",
    heading: READ,
    summary: "Compare two runs case by case",
    load: async () => (await import("./compare.ts")).compareCommand(),
  },
  {
    name: "table",
    heading: READ,
    summary: "Print a table for a paper",
    load: async () => (await import("./table.ts")).tableCommand(),
  },
  {
    name: "export",
    heading: READ,
    summary: "Write MCAP files or a training set",
    load: async () => (await import("./export.ts")).exportCommand(),
  },
  {
    name: "history",
    heading: READ,
    summary: "Track a run's scores over time",
    load: async () => (await import("./history.ts")).historyCommand(),
  },
  {
    name: "replay",
    heading: READ,
    summary: "Drive a run again offline, to check its results",
    load: async () => (await import("./replay.ts")).replayCommand(),
  },
  {
    name: "baselines",
    heading: READ,
    summary: "Add the baselines that a run lacks",
    load: async () => (await import("./baselines.ts")).baselinesCommand(),
  },
  {
    name: "merge",
    heading: READ,
    summary: "Join the shards of a run",
    load: async () => (await import("./merge.ts")).mergeCommand(),
  },
  {
    name: "scene",
    heading: OTHER,
    summary: "Import, generate and draw scenes, and add cases",
    load: async () => (await import("./scene/mod.ts")).sceneCommand(),
  },
  {
    name: "drive",
    heading: OTHER,
    summary: "Grade drives that were recorded elsewhere",
    load: async () => (await import("./drive.ts")).driveCommand(),
  },
  {
    name: "gate",
    heading: OTHER,
    summary: "Check that an edit changed what is asked, not the grading",
    load: async () => (await import("./gate.ts")).gateCommand(),
  },
  {
    name: "matrix",
    summary: "Split a run into parallel GitHub Actions jobs",
    load: async () => (await import("./matrix.ts")).matrixCommand(),
  },
  {
    name: "gym",
    summary: "Serve the simulator to the Gymnasium environment",
    load: async () => (await import("./gym.ts")).gymCommand(),
  },
];
