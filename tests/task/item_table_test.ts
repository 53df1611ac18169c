import assert from "node:assert/strict";
import { ITEM_LABELS, itemWeight } from "../../lib/task/mod.ts";

Deno.test("itemWeight() multiplies the chance on the furniture by the weight of the room", () => {
  assert.equal(itemWeight("egg", "fridge", "kitchen"), 2 * 0.5667);
  assert.equal(itemWeight("egg", "fridge", "bedroom"), 0);
  assert.equal(itemWeight("egg", "bed", "kitchen"), 0);
});

Deno.test("itemWeight() knows the labels of generated and imported homes, in any letter case", () => {
  const weight = itemWeight("mug", "counter", "dining room");
  assert.ok(weight > 0);
  assert.equal(itemWeight("Mug", "counter top", "Kitchen"), weight);
  assert.equal(itemWeight("mug", "CounterTop", "KITCHEN"), weight);
  assert.ok(itemWeight("remote control", "arm chair", "LivingRoom") > 0);
});

Deno.test("itemWeight() is neutral about an unknown room, and 0 for an unknown piece or item", () => {
  for (const room of [null, "garage", "constructor"]) assert.equal(itemWeight("egg", "fridge", room), 0.5667);
  assert.equal(itemWeight("egg", "workbench", "kitchen"), 0);
  assert.equal(itemWeight("wrench", "desk", null), 0);
});

Deno.test("ITEM_LABELS are lower-case names of portable things", () => {
  assert.ok(ITEM_LABELS.every((label) => /^[a-z ]+$/.test(label)));
  assert.ok(ITEM_LABELS.includes("remote control"));
  assert.ok(!ITEM_LABELS.includes("microwave"));
});
