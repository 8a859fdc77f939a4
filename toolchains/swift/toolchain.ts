import type { ToolchainDefinition } from "../toolchain.ts";
import { parseXCTestReport } from "./report.ts";

const NO_DEBUG_INFO = "-debug-info-format none";

export default {
  onRequest: true,
  env: {
    SWIFT_DETERMINISTIC_HASHING: "1",
    // Tracing a crash takes seconds, and fills the output with registers.
    SWIFT_BACKTRACE: "enable=no",
  },
  boot: "cp -r --preserve=timestamps /opt/bench/swift/.build .",
  version: `swiftc --version 2>&1 | grep -E 'Swift version ([6-9]|[1-9][0-9])\\.' ||
    { echo "The tasks need Swift 6 or later, from https://swift.org/install; found: $(swiftc --version 2>&1)."; exit 1; }`,
  // No packages are named: bench does not install gigabytes on the host.
  host: {
    locate: `resources=$(swiftc -print-target-info | sed -n 's/.*"runtimeResourcePath": "\\(.*\\)".*/\\1/p')
      [ -d "$resources" ]; root=$(realpath "$resources/../.."); echo "$root"; echo "$root/bin"`,
  },
  build: `swift build ${NO_DEBUG_INFO}`,
  test: `swift test ${NO_DEBUG_INFO} --disable-swift-testing`,
  parseReport: parseXCTestReport,

  // In each file, where it sees the same assertions as the file's own tests.
  addCanaries: (tests, newName) =>
    tests
      .filter(({ text }) => /\bimport XCTest\b/.test(text))
      .map(({ path, text }) => {
        const test = `final class ${newName()}: XCTestCase { func test() { XCTAssertEqual(0, 1) } }`;
        return { path, text: `${text}\n${test}\n` };
      }),

  testFiles: ["**/Tests/**/*.swift"],
  testSupport: [
    "**/{Tests,.swiftpm}/**",
    "Plugins/**",
    "**/Package{,@swift-*}.swift",
    "**/Package.resolved",
    ".swift-version",
  ],
  ignore: [".build"],
} satisfies ToolchainDefinition;
