import { expect, test } from "vitest";
import { wilson } from "./estimate.ts";
import cases from "./fixtures/scipy-cases.json";
import { changeInPassRate } from "./paired.ts";
import { signFlipP } from "./sign-flip.ts";

const closeTo = (values) => values.map((value) => expect.closeTo(value, 9));

test.each(cases.scores)("the interval of $passes in $n", ({ passes, n, interval }) => {
  expect(wilson(passes / n, n)).toEqual(closeTo(interval));
});

test.each(cases.passFail)("$gains gains and $losses losses in $n", ({ gains, losses, n, p, interval }) => {
  const changes = Array(n)
    .fill(0)
    .fill(1, 0, gains)
    .fill(-1, gains, gains + losses);
  expect(signFlipP(changes) / p).toBeCloseTo(1, 9);
  expect(changeInPassRate(changes).interval).toEqual(closeTo(interval));
});

test.each(cases.partialCredit)("partial credit with p = $p", ({ differences, p }) => {
  expect(signFlipP(differences)).toBeCloseTo(p, 9);
});
