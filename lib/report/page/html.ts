import { createHash } from "node:crypto";

const WEB = new URL("../web/", import.meta.url);
export const REPORT_BUNDLE = new URL("./report.bundle.js", import.meta.url);

function readScript(bundle: URL): string {
  return Deno.readTextFileSync(bundle).replaceAll("\r\n", "\n");
}

function pageStart(title: string, policy: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${Deno.readTextFileSync(new URL("style.css", WEB)).replaceAll("\r\n", "\n")}</style>
<body>`;
}

/**
 * A whole page round a script that `deno task bundle` built. Its policy lets it run that one script and reach nothing
 * but the pictures in its folder and, if `isLive`, its own server. `blocks` are inert data, by id.
 */
export function pageHtml(title: string, bundle: URL, blocks: ReadonlyMap<string, string>, isLive = false): string {
  const script = readScript(bundle);
  // The report that the live page opens from memory inherits its policy.
  const hashes = [script, ...isLive ? [readScript(REPORT_BUNDLE)] : []].map((text) =>
    `'sha256-${createHash("sha256").update(text).digest("base64")}'`
  );
  const connect = isLive ? "; connect-src 'self'" : "";
  const scripts = hashes.join(" ");
  const policy =
    `default-src 'none'; script-src ${scripts}; style-src 'unsafe-inline'; img-src data: 'self' file:${connect}`;
  const data = [...blocks].map(([id, text]) =>
    `<script type="application/json" id="${id}">${text.replaceAll("<", "\\u003c")}</script>`
  );
  return `${pageStart(title, policy)}
<noscript>This page needs JavaScript. summary.md has the same tables.</noscript>
<div id="app"></div>
${data.join("\n")}
<script type="module">${script}</script>
</html>
`;
}

/** A whole page round some markup. Its policy lets it run and reach nothing. */
export function staticPageHtml(title: string, body: string): string {
  return `${pageStart(title, "default-src 'none'; style-src 'unsafe-inline'; img-src data:")}\n${body}\n</html>\n`;
}
