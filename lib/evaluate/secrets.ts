import { basename } from "node:path";

/** Shorter values are switches and placeholders. */
const LEAST_KEY_LENGTH = 8;
const SECRET_VARIABLE = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD)$/i;
/** A value such as `lm-studio`, which a local server takes for a key, and which may well name a model or a suite too. */
const SHORT_WORDS = /^[a-z_-]{1,11}$/i;
/** The forms in which OpenAI, Anthropic, OpenRouter, Groq, Google, Hugging Face, GitHub and AWS issue keys. */
const ISSUED_KEY = /\b(?:sk-|gsk_|AIza|hf_|ghp_|github_pat_|AKIA)(?=[\w-]*[\dA-Z])[\w-]{16,}|PRIVATE KEY-----/g;
/** A name such as `hf_smollm2_policy_v2`, which only starts as a key does. */
const NAME_OF_WORDS = /^(hf(_[a-z\d]{1,12})+|sk-learn(-[a-z\d]{1,12})+)$/i;
const SECRET_FILE = /^\.env|(^|[._-])((secret|credential)s?[._-]|(keys?|token)\.)/i;
/** A name such as `apiKey`, set to text with no spaces. */
const ASSIGNMENT =
  /([\w-]{0,40}(?:key|token|secret|password|authorization))["'\]]*\s*(?::\s*\w+\s*)?[:=]\s*["'`]+(?:Bearer )?([^\s"'`$]{8,})["'`]/gi;
/** Text that stands in for a key's variable, as in `os.getenv("API_KEY", "…")`. */
const FALLBACK = /(\w{0,40}(?:KEY|TOKEN|SECRET|PASSWORD))["')\]]*\s*(?:,|\?\?|\|\||or)\s*["'`]([^\s"'`$]{8,})["'`]/g;
/** Names that mean a secret and nothing else, unlike `sortKey` and `stopToken`. */
const SECRET_NAME = /api|auth|access|private|secret|password/i;
/** A field's name such as `distanceM`, or a model's special token. */
const WORD = /^([a-z_]{1,15}|<.*>)$/i;
const VARIABLE_NAME = /^[A-Z]+(_[A-Z]+)+$/;
const KEY_IN_ADDRESS = /:\/\/[^\s/:@"']+:[^\s/@"'${}]+@|[?&](api[_-]?key|key|(access_)?token)=[\w.-]{8,}/i;
/** A long run of letters and digits, as text of its own. */
const RANDOM_TEXT =
  /["'`](?:Bearer )?(?=[\w-]*\d[\w-]*\d)(?=[\w-]*[a-zA-Z0-9]{20})(?=[\w-]*[a-zA-Z])[\w+/-]{20,200}={0,2}["'`]/;
const NAMED_HASH = /(revision|commit|sha\d*|md5|hash|checksum)["']?\s*[:=]\s*["'`][\da-f]+["'`]/gi;

function keysInEnvironment(keyVariables: readonly string[]): string[] {
  return Object.entries(Deno.env.toObject())
    .filter(([name]) => keyVariables.includes(name) || SECRET_VARIABLE.test(name))
    .map(([, value]) => value.trim())
    .filter((key) => key.length >= LEAST_KEY_LENGTH);
}

/** Whether text holds a key from the environment, or one in a form that a service issues. */
export function holdsKnownKey(text: string, keyVariables: readonly string[]): boolean {
  return text.matchAll(ISSUED_KEY).some(([key]) => !NAME_OF_WORDS.test(key)) ||
    keysInEnvironment(keyVariables).some((key) => !SHORT_WORDS.test(key) && text.includes(key));
}

function assignsKey(text: string): boolean {
  return [...text.matchAll(ASSIGNMENT), ...text.matchAll(FALLBACK)].some(([, name, value]) => {
    const isSecretName = SECRET_NAME.test(name) || /^(\w+_)?(KEY|TOKEN)$/.test(name);
    return !VARIABLE_NAME.test(value) && (isSecretName || !WORD.test(value));
  });
}

/**
 * A file that may hold a key is not copied: one with a name such as `keys.ts`, the value of a secret variable, a key in
 * a form that a service issues or in an address, text assigned to a name such as `apiKey` or standing in for a key's
 * variable, or a long run of letters and digits that is not named as a hash. A wrong suspicion costs only the copy, so
 * this is strict. A run whose options or `exec:` command hold a known key is refused.
 *
 * @reference Runs
 */
export function mayHoldKey(file: string, keyVariables: readonly string[]): boolean {
  const text = Deno.readTextFileSync(file);
  return SECRET_FILE.test(basename(file)) || assignsKey(text) || KEY_IN_ADDRESS.test(text) ||
    RANDOM_TEXT.test(text.replaceAll(NAMED_HASH, "")) || holdsKnownKey(text, keyVariables) ||
    keysInEnvironment(keyVariables).some((key) => text.includes(key));
}
