import { join } from "node:path";
import { ROOT } from "../../support/files.ts";
import { referencePages } from "./pages.ts";

const folder = join(ROOT, "docs/reference");
Deno.mkdirSync(folder, { recursive: true });
for (const [name, text] of Object.entries(await referencePages())) Deno.writeTextFileSync(join(folder, name), text);
