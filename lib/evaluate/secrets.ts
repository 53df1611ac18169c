import { basename } from "node:path";

/** Shorter values are switches and placeholders. */
const LEAST_KEY_LENGTH = 8;
const SECRET_VARIABLE = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD)$/i;
/** The forms in which OpenAI, Anthropic, OpenRouter, Groq, Google, Hugging Face, GitHub and AWS issue keys. */
const ISSUED_KEY = /\b(sk-|gsk_|AIza|hf_|ghp_|github_pat_|AKIA)(?=[\w-]*[\dA-Z])[\w-]{16,}|PRIVATE KEY-----/;
const SECRET_FILE = /^\.env|(^|[._-])(keys?|secrets?|credentials?|tokens?)([._-]|$)/i;
/** A name such as `apiKey`, set to text with no spaces that is not the name of a variable. */
const ASSIGNED_KEY =
  /(?:key|token|secret|password|authorization)["'\]]*\s*(?::\s*\w+\s*)?[:=]\s*["'`](?:Bearer )?([^\s"'`$]{8,})["'`]/gi;
/** A long run of letters and digits, as text of its own. */
const RANDOM_TEXT =
  /["'`](?:Bearer )?(?=[\w-]*\d[\w-]*\d)(?=[\w-]*[a-zA-Z0-9]{20})(?=[\w-]*[a-zA-Z])[\w-]{20,200}["'`]/;

/** Whether text holds a key from the environment, or one in a form that a service issues. */
export function holdsKnownKey(text: string, keyVariables: readonly string[]): boolean {
  const keys = Object.entries(Deno.env.toObject())
    .filter(([name]) => keyVariables.includes(name) || SECRET_VARIABLE.test(name))
    .map(([, value]) => value.trim());
  return ISSUED_KEY.test(text) || keys.some((key) => key.length >= LEAST_KEY_LENGTH && text.includes(key));
}

/** Whether a source file may hold a key. A file that is wrongly suspected costs only its copy, so this is strict. */
export function mayHoldKey(file: string, keyVariables: readonly string[]): boolean {
  const text = Deno.readTextFileSync(file);
  const assignsKey = text.matchAll(ASSIGNED_KEY).some(([, value]) => !/^[A-Z]+(_[A-Z]+)+$/.test(value));
  return SECRET_FILE.test(basename(file)) || assignsKey || RANDOM_TEXT.test(text) || holdsKnownKey(text, keyVariables);
}
