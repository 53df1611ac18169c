import { assertPasses } from "./checks.ts";

Deno.test("importing naveval needs only the standard library", () => assertPasses(["-S", "-c", "import naveval"]));
