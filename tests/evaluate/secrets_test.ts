import assert from "node:assert/strict";
import { holdsKnownKey, mayHoldKey } from "../../lib/evaluate/secrets.ts";
import { tempFile } from "../support/files.ts";

const isSuspect = (text, name = "part.py") => mayHoldKey(tempFile(name, text), []);

Deno.test("a key is found wherever source usually has one", () => {
  const sources = [
    'key = os.environ.get("SERVICE_API_KEY", "open-sesame")',
    'const k = Deno.env.get("SERVICE_TOKEN") ?? "open-sesame";',
    'url = "https://me:open-sesame@example.com/v1"',
    'url = "https://example.com/v1?api_key=open-sesame"',
    'API_KEY = """open-sesame"""',
    'KEY = "swordfish"',
    'const key = "open-sesame";',
    'headers = {"x-api-key": "swordfish"}',
    'blob = "q83vEjRWeJq83vEjRWeJq83v+jRWe/Jq83vEjRWeJq8="',
    "# hf_AbcdefghijklmnopqrstuvwxyzAbcdefgh",
  ];
  for (const text of sources) assert.ok(isSuspect(text), text);
  for (const name of ["api_keys.py", "token.ts", "my.secrets.ts"]) assert.ok(isSuspect("x = 1", name), name);
});

Deno.test("source that only speaks of keys, tokens and hashes is no suspect", () => {
  const sources = [
    'const order = { key: "distance", sortKey: "bearingRad" };',
    'stop_token = "<|im_end|>"',
    'load(name, revision="12fd25f77366fa6b3b4b768ec3050bf629380bac")',
    "import hf_smollm2_policy_v2",
    'key = os.environ.get("OPENAI_API_KEY", "")',
    "const url = `https://example.com/v1?key=${key}`;",
  ];
  for (const text of sources) assert.ok(!isSuspect(text), text);
  for (const name of ["count_tokens.py", "key_frames.ts"]) assert.ok(!isSuspect("x = 1", name), name);
});

Deno.test("no run is refused for a name that starts as a key does, or that a placeholder shares", () => {
  Deno.env.set("SECRETS_TEST_API_KEY", "lm-studio");
  assert.ok(!holdsKnownKey('{"model": "lm-studio", "agent": "hf_smollm2_policy_v2"}', []));
  Deno.env.set("SECRETS_TEST_API_KEY", "lm-studio-41");
  assert.ok(holdsKnownKey('{"command": "agent --key lm-studio-41"}', []));
  Deno.env.delete("SECRETS_TEST_API_KEY");
});
