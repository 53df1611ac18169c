import { guardProcess } from "../input/guards.ts";
import { enterUsersFolder } from "./environment.ts";
import { runCommand } from "./program.ts";
import { enableWatchdog } from "./watchdog.ts";

const { exit } = Deno;
guardProcess();
enableWatchdog();
exit(await runCommand(Deno.args, enterUsersFolder));
