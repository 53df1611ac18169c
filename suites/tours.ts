import { defineSuite, type Target } from "../lib/scene/mod.ts";
import home0 from "../scenes/homes/home_0.json" with { type: "json" };
import home1 from "../scenes/homes/home_1.json" with { type: "json" };
import home2 from "../scenes/homes/home_2.json" with { type: "json" };
import home6 from "../scenes/homes/home_6.json" with { type: "json" };
import home7 from "../scenes/homes/home_7.json" with { type: "json" };
import home8 from "../scenes/homes/home_8.json" with { type: "json" };

interface Home {
  readonly id: string;
  readonly cases: readonly { readonly start: readonly number[]; readonly goal: Target }[];
}

/** The stops are the goals and starts of a home's own cases, so the robot can get to each. */
function withTours(home: Home): object {
  const object = (i: number): Target => home.cases[i].goal;
  const point = (i: number): Target => ({ point: [home.cases[i].start[0], home.cases[i].start[1]] });
  const tours = {
    objects: [object(0), object(1), object(2)],
    mixed: [object(1), point(3), object(4), point(5)],
    round_trip: [object(2), object(3), point(2)],
  };
  const cases = Object.entries(tours).map(([id, stops], i) => (
    { id, task: "tour", start: home.cases[i].start, goal: { stops }, arrivalM: 1, tags: [id] }
  ));
  return { ...home, id: `tour_${home.id}`, cases };
}

export default defineSuite({
  description: "Three or four goals in turn, in six homes: tune on three, and confirm on the other three",
  scenes: [home0, home1, home2, home6, home7, home8].map(withTours),
});
