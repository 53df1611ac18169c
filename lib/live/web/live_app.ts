import { render, type VNode } from "preact";
import { count, decimal } from "../../report/tables/format.ts";
import { conversationLog } from "../../report/web/conversation.ts";
import { answersPanel, commandText, evidencePanel } from "../../report/web/decision.ts";
import { el, outcomeBadge, pageHeader, tableOf } from "../../report/web/dom.ts";
import { requestLine, SEARCH_KEY, searchPanel } from "../../report/web/search_panel.ts";
import { operator, playbackControls } from "./controls.ts";
import type { LiveState } from "./live_types.ts";
import { world } from "./world.ts";

let state: LiveState = {};
let isConnected = true;
let isDrawDue = false;
let reportUrl: string | undefined;

function notice({ ending, runPath = "the run folder" }: LiveState): VNode | undefined {
  if (!ending) {
    const lost =
      `The connection is lost; trying again. If the command has ended, its terminal says why, and the run is in ${runPath}`;
    return isConnected ? undefined : el("p.warning", { role: "alert" }, lost);
  }
  return el(
    ending.isComplete ? "p.notice" : "p.warning",
    { role: "alert" },
    ending.text,
    reportUrl &&
      [
        " ",
        el("a", { href: reportUrl, target: "_blank" }, "Open the report"),
        el("div.note", null, `It is saved as report.html in ${runPath}`),
      ],
  );
}

function activity(
  { controls, waiting, episode, ended = [], isWatchingOver, ending }: LiveState,
): VNode | string | undefined {
  const [last] = ended;
  if (ending) return undefined;
  if (isWatchingOver) return "Driving the twins and baselines, and writing the report";
  if (waiting?.failure) return `Trying the model again after: ${waiting.failure}`;
  if (last && last.title === episode?.title) return outcomeBadge(last);
  if (controls?.isPaused) return "Paused";
  return waiting ? el("span.slow", null, "Waiting for the model") : undefined;
}

/** One line that is always there, so that nothing below it moves. */
function status(live: LiveState): VNode {
  const { progress, waiting } = live;
  const now = activity(live);
  return el(
    "p.status",
    { title: waiting?.failure },
    progress &&
      [
        el("progress", { value: progress.done, max: progress.planned }),
        ` ${progress.done} of ${count(progress.planned, "episode")}`,
      ],
    now && el("span", null, " · ", now),
  );
}

function decisionLog({ log = [], ended = [] }: LiveState): VNode {
  const rows = log.map(({ index, timeS, action, events = [], instruction }) => [
    index,
    `${decimal(timeS, 1)} s`,
    [commandText(action), el("span.note", null, [...events, instruction].filter(Boolean).map((note) => ` · ${note}`))],
  ]);
  const outcomes = ended.map((
    one,
  ) => [one.title, outcomeBadge(one), one.durationS === null ? "" : `${decimal(one.durationS, 1)} s`]);
  return el(
    "section.rest",
    null,
    ended.length > 0 && [el("h2", null, "Episodes"), tableOf(["episode", "outcome", "time"], outcomes, "log.ended")],
    el("h3", null, "Decision log"),
    tableOf(["", "time", "command"], rows, "log"),
  );
}

function draw(): void {
  const { episode, asked, conversation = [], search, controls, isWatchingOver, ending } = state;
  const disabled = !isConnected || Boolean(ending ?? isWatchingOver);
  const page = el(
    "div.live",
    null,
    pageHeader("naveval live", episode?.title ?? "Waiting for the first episode"),
    notice(state),
    status(state),
    playbackControls(state, disabled),
    el(
      "main.pair.stage",
      null,
      el(
        "div.column",
        null,
        el(
          "section.world",
          null,
          episode?.plan.search && requestLine(episode.plan.search),
          world(state),
          search && el("p.note", null, SEARCH_KEY),
          Boolean(episode?.floor.moverRadiiM.length) && el("p.note", null, "Grey discs: movers."),
        ),
        decisionLog(state),
      ),
      el(
        "div.column",
        null,
        conversation.length > 0 &&
          el("section.conversation", null, el("h2", null, "Conversation"), conversationLog(conversation)),
        episode?.plan.search && search && searchPanel(episode.floor, episode.plan.search, search),
        asked &&
          el("section.decision", null, el("h2", null, "Probabilities"), answersPanel(asked.call, asked.evidence)),
        operator(state, disabled),
        asked && el("section.evidence", null, el("h2", null, "What the model saw"), evidencePanel(asked.evidence)),
      ),
    ),
  );
  isDrawDue = false;
  const playback = controls?.isPaused ? "Paused" : "Live";
  document.title = `${ending ? "Ended" : playback}: ${episode?.title ?? "waiting"} – naveval`;
  render(page, document.getElementById("app")!);
}

const events = new EventSource("/events");
function update(changes: LiveState): void {
  const { ending } = changes;
  state = { ...state, ...changes };
  if (ending) events.close();
  if (ending?.reportHtml) reportUrl = URL.createObjectURL(new Blob([ending.reportHtml], { type: "text/html" }));
  // A tab in the background gets no frames, and its title should still show the end.
  if (ending) draw();
  else if (!isDrawDue) requestAnimationFrame(draw);
  isDrawDue = true;
}
events.onmessage = ({ data }) => {
  isConnected = true;
  update(JSON.parse(data));
};
events.onerror = () => {
  isConnected = false;
  update({});
};
draw();
