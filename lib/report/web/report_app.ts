import { h, render } from "preact";
import { el, pageHeader, readBlock } from "./dom.ts";
import { Episode } from "./episode.ts";
import { Overview } from "./overview.ts";
import type { ReportIndex } from "./report_types.ts";
import { parseRoute } from "./routes.ts";
import { meanings } from "./terms.ts";

const index = readBlock<ReportIndex>("index");
let overview = { link: "#/", y: 0 };
let wasOverview = !parseRoute(location.hash);
/** Each visit starts its view afresh, even if it has the address that the last one started from. */
let visits = 0;

function show(event?: HashChangeEvent): void {
  const route = parseRoute(location.hash);
  if (wasOverview && event) overview = { link: new URL(event.oldURL).hash || "#/", y: scrollY };
  visits++;
  const key = visits;
  const label = route && (index.looks[index.arms.indexOf(route.arm)]?.label ?? route.arm);
  const title = route ? `${label} on ${route.scene}/${route.id}, seed ${route.seed}` : index.title;
  document.title = `${title} – naveval`;
  render(
    el(
      "div",
      null,
      pageHeader(el("a", { href: "#/" }, "naveval report"), index.facts),
      route ? h(Episode, { key, index, route, overviewLink: overview.link }) : h(Overview, { key, index }),
      meanings(),
    ),
    document.getElementById("app")!,
  );
  if (wasOverview === Boolean(route)) scrollTo(0, route ? 0 : overview.y);
  wasOverview = !route;
}

addEventListener("hashchange", show);
show();
