type Files = Record<string, string>;

/** A made-up exercise in Exercism's layout, by paths from the root of a checkout. */
function exercise(language: string, name: string, solution: string[], example: string, files: Files): Files {
  const all = {
    ".meta/config.json": JSON.stringify({ files: { solution, example: [example] } }),
    ".docs/instructions.md": "# Instructions\n\nDouble a number.\n",
    ...files,
  };
  return Object.fromEntries(
    Object.entries(all).map(([path, text]) => [
      `polyglot/${language}/exercises/practice/${name}/${path}`,
      text,
    ]),
  );
}

export const GO_SOLUTION = "package double\n\nfunc Double(number int) int {\n\treturn number * two\n}\n";

/** Its example uses a name that only its tests define. */
export const goExercise = (name: string, changes: Files = {}) =>
  exercise("go", name, ["double.go"], ".meta/example.go", {
    "go.mod": "module double\n\ngo 1.18\n",
    "double.go": "package double\n\n// Double goes here.\n",
    "double_test.go": `package double\n\nimport "testing"\n\nconst two = 2\n
func TestDouble(t *testing.T) {\n\tif Double(4) != 8 {\n\t\tt.Fail()\n\t}\n}\n`,
    ".meta/example.go": GO_SOLUTION,
    ...changes,
  });

export const cargoManifest = (name: string, dependencies = "") =>
  `[package]\nedition = "2021"\nname = "${name}"\nversion = "1.2.0"\n\n[dependencies]\n${dependencies}\n`;

export const rustExercise = (name: string, changes: Files = {}) =>
  exercise("rust", name, ["src/lib.rs", "Cargo.toml"], ".meta/example.rs", {
    "Cargo.toml": cargoManifest(name),
    "src/lib.rs": "pub fn double(number: ???) {}\n",
    "tests/double.rs": `#[test]\nfn zero() { assert_eq!(${name}::double(0), 0); }\n
#[test]\n#[ignore]\nfn four() { assert_eq!(${name}::double(4), 8); }\n`,
    ".meta/example.rs": "pub fn double(number: i32) -> i32 { number * 2 }\n",
    ...changes,
  });

export const javascriptExercise = (name: string) =>
  exercise("javascript", name, ["double.js"], ".meta/proof.ci.js", {
    "package.json": JSON.stringify({
      name,
      scripts: { test: "jest ./*" },
      devDependencies: {
        jest: "^29.7.0",
        "@babel/plugin-transform-modules-commonjs": "^7.25.0",
        eslint: "^8.49.0",
      },
    }),
    "babel.config.js": 'module.exports = { plugins: ["@babel/plugin-transform-modules-commonjs"] };\n',
    "double.js": "export const double = () => 0;\n",
    "double.spec.js": `import { double } from "./double";
test("zero", () => expect(double(0)).toBe(0));
xtest("four", () => expect(double(4)).toBe(8));
xit("no exit(1)", () => expect(double(-1)).toBe(-2));\n`,
    ".meta/proof.ci.js": "export const double = (number) => number * 2;\n",
  });

export const pythonExercise = (name: string, changes: Files = {}) =>
  exercise("python", name, ["double.py"], ".meta/example.py", {
    "double.py": "def double(number):\n    pass\n",
    "double_test.py": "from double import double\n\ndef test_four():\n    assert double(4) == 8\n",
    ".meta/example.py": "def double(number):\n    return number * 2\n",
    ...changes,
  });

export const javaExercise = (name: string) =>
  exercise("java", name, ["Double.java"], ".meta/Double.java", {
    "Double.java": "",
    ".meta/Double.java": "",
  });
