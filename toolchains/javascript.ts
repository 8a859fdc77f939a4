import type { TestFile, ToolchainDefinition } from "./toolchain.ts";

const EXTENSIONS = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"];
export const SCRIPT = `{${EXTENSIONS.join(",")}}`;
const ANY_EXTENSION = `\\.(${EXTENSIONS.join("|")})`;
const DATABASE_FILES = ["db", "sqlite", "sqlite3"].flatMap((extension) =>
  ["", "-wal", "-shm", "-journal"].map((suffix) => `*.${extension}${suffix}`),
);

/** A command that lists the matching files for `xargs -0`, outside dependencies and hidden folders. */
function find(folder: string, pattern: string): string {
  return `find ${folder} -regextype posix-extended \\( -name node_modules -o -name '.?*' \\) -prune -o \
    -type f -regex '.*${pattern}' ! -regex '.*\\.d\\.[cm]?ts' -print0 | sort -z`;
}

export const FIND_TESTS = find(".", `[._](test|spec)${ANY_EXTENSION}`);

/** Only src/ where there is one, since a scratch script left beside it does not break the project. */
export const FIND_SOURCES = find("$([ -d src ] && echo ./src || echo .)", ANY_EXTENSION);

/**
 * Ends each test file with a test that fails, unless one of `falseAssertions` has been made to hold.
 * So it shows up code that disarms the assertions, as well as a forged report.
 */
export function appendCanaries(testFunction: string, falseAssertions: string) {
  return (tests: TestFile[], newName: () => string): TestFile[] =>
    tests.map(({ path, text }) => {
      const body = `for (const check of ${falseAssertions}) { try { check(); return; } catch {} } throw "";`;
      return { path, text: `${text}\n;${testFunction}("${newName()}", () => { ${body} });\n` };
    });
}

/** The packages are read-only. These settings keep `npm install` from unlinking them for good. */
export const DISARM_NPM =
  "printf '%s\\n' {offline,dry-run,package-lock-only}=true {audit,fund,update-notifier}=false >~/.npmrc";

/** What the bun and node toolchains have in common. */
export const javascript = {
  boot: `mkdir node_modules && ln -s /opt/bench/node_modules/{*,.bin} node_modules/
    ${DISARM_NPM}`,
  runtimes: { node: "26" },
  testFiles: [`**/*{.,_}{test,spec}.${SCRIPT}`],
  testSupport: [
    "**/{test,tests,__tests__,__mocks__,__snapshots__,__fixtures__,testdata,node_modules}/**",
    `**/{preload,test-*,test_*,*.setup}.${SCRIPT}`,
    "**/{package,package-lock,tsconfig*,jsconfig*,node.config}.json",
    "**/{bunfig.toml,bun.lock,bun.lockb,.npmrc,.env,.env.*}",
  ],
  ignore: ["node_modules", "/dist", "/coverage", "*.tsbuildinfo", ...DATABASE_FILES],
} satisfies Partial<ToolchainDefinition>;
