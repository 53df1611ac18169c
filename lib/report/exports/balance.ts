import { pickOf, sum } from "../../grade/mod.ts";
import { count, percent } from "../tables/format.ts";
import type { Table } from "../tables/table.ts";
import type { Example } from "./training_set.ts";

const MAX_PICKS = 5;

/** How often each answer is the right one, for each question of a training set. */
export class Balance {
  readonly #counts = new Map<string, Map<string, number>>();

  add({ rightAnswers }: Example): void {
    for (const [question, answer] of rightAnswers) {
      const counts = this.#counts.getOrInsert(question, new Map());
      const pick = pickOf(answer);
      counts.set(pick, (counts.get(pick) ?? 0) + 1);
    }
  }

  tables(): Table[] {
    const questions = [...this.#counts].map(([id, counts]) => ({
      id,
      asked: sum([...counts.values()]),
      picks: [...counts].sort((a, b) => b[1] - a[1]),
    }));
    if (questions.length === 0) return [];
    return [{
      title: "Balance of the right answers",
      header: ["question", "examples", "right answers"],
      rows: questions.map(({ id, asked, picks }) => {
        const shown = picks.slice(0, MAX_PICKS).map(([pick, times]) => `${pick} ${percent(times / asked)}`);
        if (picks.length > MAX_PICKS) shown.push(count(picks.length - MAX_PICKS, "other"));
        return [id, String(asked), shown.join("; ")];
      }),
      notes: questions.filter(({ asked, picks }) => asked > 1 && picks.length === 1).map(({ id, picks: [[pick]] }) =>
        `Warning: ${id} never varies: it is always ${pick}, so a model can learn it without reading the state.`
      ),
    }];
  }
}
