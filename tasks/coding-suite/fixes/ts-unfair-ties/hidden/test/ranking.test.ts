import { expect, test } from "bun:test";
import { podium, rank } from "../src/ranking";

const playersOf = (points: Record<string, number>) =>
  Object.entries(points).map(([name, each]) => ({ name, points: each }));
const placesOf = (points: Record<string, number>) =>
  rank(playersOf(points)).map(({ name, place }) => `${place} ${name}`);

test("equal points share a place", () => {
  expect(placesOf({ Bo: 50, Ana: 50 })).toEqual(["1 Ana", "1 Bo"]);
  expect(placesOf({ Cy: 0, Bo: 0, Ana: 0 })).toEqual(["1 Ana", "1 Bo", "1 Cy"]);
});

test("the places after a tie are left out", () => {
  expect(placesOf({ Ed: 1, Di: 7, Cy: 7, Bo: 7, Ana: 9 })).toEqual(["1 Ana", "2 Bo", "2 Cy", "2 Di", "5 Ed"]);
});

test("the podium holds all who tie for third", () => {
  expect(podium(playersOf({ Ana: 9, Bo: 9, Cy: 5, Di: 5, Ed: 4 }))).toEqual(["Ana", "Bo", "Cy", "Di"]);
});

test("the players are left as they were", () => {
  const players = playersOf({ Bo: 1, Ana: 2 });
  rank(players);
  expect(players).toEqual(playersOf({ Bo: 1, Ana: 2 }));
  expect(rank([])).toEqual([]);
});
