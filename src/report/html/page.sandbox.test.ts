import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { BACKENDS, bench, scratchFolder } from "../../../test/rig/bench.ts";
import { launchChromium, openOffline } from "../../../test/rig/chromium.ts";
import { startScriptedServer, turnOf } from "../../../test/rig/scripted-server.ts";
import { replyOf, storeRun } from "../../../test/rig/stored-run.ts";
import { BUGGY, FIXED, tinyTask, write } from "../../../test/rig/tiny-task.ts";
import { call } from "../../model/scripted.ts";

const HOSTILE = `</script></title></svg><script>alert(1)</script><img src=x onerror=alert(2)>"'&lt;<!--`;

let browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

/** The test fails if the page asks for anything, breaks its own policy, throws or raises an alert. */
async function openReport(cwd, options) {
  expect(await bench(["report", "--html", "r.html", "--include-transcripts"], { cwd })).toMatchObject({
    exitCode: 0,
  });
  const { page, troubles } = await openOffline(browser, join(cwd, "r.html"), options);
  onTestFinished(() => expect(troubles).toEqual([]));
  return page;
}

function storeAnswers(names, results) {
  const cwd = scratchFolder();
  for (const [index, name] of names.entries()) {
    const transcript = [{ role: "user", content: `Ask ${names[0]}` }, replyOf({ content: `I am ${name}` })];
    storeRun(join(cwd, "results"), name, results[index], {
      instrument: "battery",
      seconds: 20 - index,
      hardware: names[0],
      groupsOf: (item) => ({ [names[0]]: names[item % 2] }),
      attemptOf: () => ({ transcript }),
    });
  }
  return cwd;
}

const colourOf = (locator) => locator.evaluate((node) => getComputedStyle(node).backgroundColor);

test("one click on a real episode shows its gate output, coloured patch and transcript, all as text", async () => {
  const cwd = scratchFolder(tinyTask("add"));
  const source = { good: FIXED, bad: `${BUGGY.replace("-", "*")}// ${HOSTILE}\n` };
  const server = await startScriptedServer(
    (body) =>
      [call("run", { command: "printf '\\033[31m<b>red</b>'" }), write("calc.go", source[body.model])][
        turnOf(body)
      ] ?? call("finish"),
    { models: ["good", "bad"] },
  );
  onTestFinished(() => server.close());
  const options = ["--from", "add", "--endpoint", server.endpoint, "--sandbox", BACKENDS.at(-1)];
  for (const model of ["good", "bad"])
    await bench(["agentic-fix", "run", ...options, "--model", model], { cwd });
  const page = await openReport(cwd);
  expect(await page.content()).not.toContain("wrong sum");

  await page.getByRole("button", { name: "fail" }).click();
  const item = page.getByRole("dialog", { name: "add" });
  expect(await item.locator(".failed pre").innerText()).toContain("wrong sum");
  expect(await item.locator(".removed").textContent()).toBe("-func Add(a, b int) int { return a - b }\n");
  expect(await item.locator(".added").last().textContent()).toBe(`+// ${HOSTILE}\n`);
  expect(await colourOf(item.locator(".removed"))).not.toBe(await colourOf(item.locator(".added").last()));
  expect(await item.locator(".call b").allInnerTexts()).toEqual(["run", "write_file", "finish"]);
  expect(await item.locator(".result pre").first().innerText()).toContain("<b>red</b>");

  await item.getByRole("button", { name: "pass good" }).click();
  expect(await item.locator(".added").textContent()).toContain("a + b");
});

test("hostile names and answers stay text, in the charts too, and answers stand side by side", async () => {
  const names = [HOSTILE, "<b>\x1b[31mbold"];
  const page = await openReport(
    storeAnswers(names, [
      [1, { score: 0.5, cause: HOSTILE, detail: HOSTILE }],
      [0, 1],
    ]),
  );
  expect(await page.title()).toContain(HOSTILE);
  expect(await page.locator(".wide title").allTextContents()).toEqual([
    `${HOSTILE}: 75% at 20 s`,
    "<b>bold: 50% at 19 s",
  ]);
  await page.getByRole("button", { name: "50%" }).click();
  await page.waitForSelector("dialog[open] .answers");
  expect(await page.locator(".prompt pre").allInnerTexts()).toEqual([`Ask ${HOSTILE}`]);
  const answers = page.locator(".answers .reply pre");
  expect(await answers.allInnerTexts()).toEqual([`I am ${HOSTILE}`, "I am <b>bold"]);
  const [left, right] = [await answers.first().boundingBox(), await answers.last().boundingBox()];
  expect(left.x + left.width).toBeLessThan(right.x);
  expect(await page.locator("img, script:not([type])").count()).toBe(0);
});

test("the keyboard alone filters the grid, moves in it, opens an item and returns", async () => {
  const page = await openReport(
    storeAnswers(
      ["a", "b"],
      [
        [1, 1, 1, 1],
        [1, 0, 1, 0.5],
      ],
    ),
  );
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const focused = () =>
    page.evaluate(() => [
      document.activeElement.closest("tr")?.cells[0].textContent,
      document.activeElement.ariaLabel,
    ]);
  await press("Tab", "Space");
  expect(await page.locator(".grid tbody th:visible").allInnerTexts()).toEqual(["item-1", "item-3"]);
  await press("Tab", "ArrowDown", "ArrowRight", "ArrowRight", "Enter");
  await page.getByRole("dialog", { name: "item-3" }).waitFor();
  expect(await page.locator("dialog h3").allInnerTexts()).toEqual(["50% b", "pass a"]);
  await press("Escape");
  expect(await focused()).toEqual(["item-3", "50%"]);
  await press("Tab");
  expect(await page.locator(":focus").innerText()).toBe("Scores by group");
});

test("on a phone nothing is wider than the screen, and the page follows the colour scheme", async () => {
  const names = Array.from({ length: 12 }, (_, index) => `${"unbroken".repeat(8)}${index}`);
  const cwd = storeAnswers(
    names,
    names.map((_, index) => [1, index / 12]),
  );
  const page = await openReport(cwd, { viewport: { width: 375, height: 700 } });
  for (const summary of await page.locator(".more > summary").all()) await summary.click();
  await page.locator(".grid button").last().click();
  await page.waitForSelector("dialog[open] .answers");
  const widths = await page
    .locator("html, dialog .content")
    .evaluateAll((nodes) => nodes.map((node) => node.scrollWidth));
  expect(widths).toEqual([375, 375]);
  expect(await colourOf(page.locator("body"))).toMatch(/^rgb\(2\d\d,/);
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await colourOf(page.locator("body"))).toMatch(/^rgb\(\d\d,/);
});
