import { cpus } from "node:os";
import { firstCommand, warehouse } from "./commands.ts";
import { stateBuilding } from "./state.ts";

console.log(`${cpus().length} × ${cpus()[0].model}, Deno ${Deno.version.deno}`);
await firstCommand();
await warehouse();
await stateBuilding();
