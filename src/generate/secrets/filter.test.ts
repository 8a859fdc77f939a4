import { generateKeyPairSync } from "node:crypto";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../../../test/rig/bench.ts";
import { sha256 } from "../../base/hash.ts";
import { packageRoot } from "../../base/paths.ts";
import { readTree, type Tree } from "../../base/tree.ts";
import { generateTasks } from "../generate.ts";
import { openOutFolder } from "../out-folder.ts";
import { createSecretFilter, filterManifests, filterSecrets, redactText } from "./filter.ts";

// Assembled at run time, so that secret scanners pass over this file.
const RANDOM = "q7Zr4Lw9Xc2Vb8Nm5Kj3Hg6Fd1Sa0PoIuYtR";
const TOKEN = `ghp_${RANDOM}`;
const PASSWORD = "hunter2xyzzy";
const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
const PEM = privateKey.export({ type: "pkcs8", format: "pem" }).toString();
const PEM_LINES = PEM.trim().split("\n");

const createTree = (files: Record<string, string | Buffer>): Tree =>
  new Map(Object.entries(files).map(([path, data]) => [path, { kind: "file", bytes: Buffer.from(data) }]));
const getTexts = (tree: Tree) =>
  Object.fromEntries([...tree].map(([path, { bytes }]) => [path, String(bytes)]));
const filterTexts = (files: Record<string, string>) => getTexts(filterSecrets(createTree(files)).files);
const getAction = (path: string, data: string | Buffer) =>
  filterSecrets(createTree({ [path]: data })).findings.get(path);

const ENCODERS: [string, (text: string) => Buffer][] = [
  ["UTF-8", (text) => Buffer.from(text)],
  ["a BOM and CRLF", (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`)],
  ["Latin-1", (text) => Buffer.from(`# café\n${text}`, "latin1")],
  ["UTF-16LE", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["UTF-16BE", (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
];

describe("files", () => {
  test.each(
    `.env api/.ENV.Production .env-staging .env.bak prod.env .envrc .netrc _netrc .pypirc .git-credentials .aws/credentials
    .kube/config deploy/kubeconfig .docker/config.json .ssh/deploy keys/id_ed25519 .cargo/credentials.toml release.jks
    terraform.tfstate.backup prod.tfvars config/master.key`.split(/\s+/),
  )("%s is omitted by name", (path) => {
    expect(getAction(path, "x")).toBe("omitted");
  });

  test.each([
    [
      ".env.example",
      "DB_PASSWORD=changeme\nAPI_KEY=your-api-key-here\nURL=postgres://user:password@localhost/db",
    ],
    [".npmrc", `engine-strict=true\n//npm.test/:_authToken=\${NPM_TOKEN}\n`],
    [".yarnrc.yml", `nodeLinker: node-modules\nnpmAuthToken: "\${NPM_TOKEN-}"\n`],
    ["gradle.properties", "org.gradle.jvmargs=-Xmx2g\n"],
    ["settings.xml", `<server><password>\${env.MAVEN_PASSWORD}</password></server>`],
    ["src/.env.d.ts", "declare const token: string;"],
    ["id_rsa.pub", "ssh-rsa AAAA"],
    ["package.json", '{"registry-auth-token":"^5.0.2-beta1","url":"git+ssh://git@github.com/a/b"}'],
    ["a.go", 'token := lexer.nextToken2()\nurl := "https://%s:%s@host"\npassword := "Password123"'],
    ["hex.js", 'const token = "0123456789abcdef", digits = "0123456789abcdefghij";'],
    ["bin/login", "token = oauth2.access_token"],
    ["test.log", "--- PASS: TestBase64Decode"],
    ["a.py", 'connect(user=name, password=md5digest)\nnames = ["API_TOKEN", "OAUTH2_CLIENT_ID"]'],
    ["pem.py", 'if line == "-----BEGIN PRIVATE KEY-----":\n    return parse_private_key(line)'],
  ])("a harmless %s is unchanged", (path, text) => {
    expect(getAction(path, text)).toBeUndefined();
  });

  describe.each(ENCODERS)("in %s", (_, encode) => {
    test.each([
      [".npmrc", "a=b\n//npm.test/:_password=plain\n"],
      [".NPMRC", "_AUTH = plain\n"],
      [".yarnrc", '"//npm.test/:_authToken" "plain"\n'],
      [".yarnrc.yml", "npmAuthIdent: me:plain\n"],
      [".cargo/config.toml", '[registry]\ntoken = "plain"\n'],
      ["gradle.properties", "mavenPassword=plain\n"],
      [".m2/settings.xml", "<password>plain</password>\n"],
      ["NuGet.Config", '<add key="ClearTextPassword" value="plain" />\n'],
      ["deploy/db.yaml", "apiVersion: v1\nkind: Secret\ndata:\n  a: b\n"],
      ["cluster.yaml", "apiVersion: v1\nkind: Config\nusers:\n- name: a\n"],
    ])("%s is omitted for its login", (path, text) => {
      expect(getAction(path, encode(text))).toBe("omitted");
    });

    test("a token and a key are redacted, and no other byte changes", () => {
      const text = `é\ntoken: ${TOKEN}\n${PEM}end\n`;
      const { files } = filterSecrets(createTree({ "a.txt": encode(text) }));
      expect(redactText(text)).not.toContain(RANDOM);
      expect(files.get("a.txt")?.bytes).toEqual(encode(redactText(text)));
    });
  });

  test("a binary file that holds a credential is omitted", () => {
    expect(getAction("a.db", `\0\x01${TOKEN}\0`)).toBe("omitted");
    expect(getAction("a.txt", Buffer.from(`key ${TOKEN}`, "utf16le"))).toBe("omitted");
    expect(getAction("tls.key", privateKey.export({ type: "pkcs8", format: "der" }))).toBe("omitted");
    expect(getAction("a.png", "\0\x01image")).toBeUndefined();
  });

  test("a vendored crate's checksums match its filtered files", () => {
    const path = "vendor/a/.cargo-checksum.json";
    const files = { "src/lib.rs": `// ${TOKEN}`, "tests/id_rsa": "x", "tests/token": "unchanged" };
    const formatChecksums = (texts: [string, string][]) =>
      JSON.stringify({
        files: Object.fromEntries(texts.map(([name, text]) => [name, sha256(text)])),
        package: "ab",
      });
    const filtered = filterTexts({
      [path]: formatChecksums(Object.entries(files)),
      ...Object.fromEntries(Object.entries(files).map(([name, text]) => [`vendor/a/${name}`, text])),
    });
    expect(filtered[path]).toBe(
      formatChecksums([
        ["src/lib.rs", redactText(`// ${TOKEN}`)],
        ["tests/token", "unchanged"],
      ]),
    );
    expect(filterTexts(filtered)).toEqual(filtered);
  });

  test("the bundled codebases are unchanged", () => {
    expect([...filterSecrets(readTree(join(packageRoot, "tasks/codebases"))).findings]).toEqual([]);
  });
});

describe("content", () => {
  test.each([
    ["a.go", `const t = "${TOKEN}" // secretlint-disable-line`, RANDOM],
    ["a.go", `x := "glpat-${RANDOM}"`, RANDOM],
    ["a.py", `call("sk-proj-${RANDOM}")`, RANDOM],
    ["a.py", `id = "AKIA${"Q7ZR4LW9XC2VB8NM"}"`, "Q7ZR4LW9XC2VB8NM"],
    ["a.sh", `export AWS_SECRET_ACCESS_KEY=${RANDOM}/+ab`, RANDOM],
    ["a.ts", `const apiKey: string = '${RANDOM}';`, RANDOM],
    ["a.ts", `headers: { Authorization: "Bearer ${RANDOM}" }`, RANDOM],
    [".env.example", `DB_PASSWORD=${PASSWORD}`, PASSWORD],
    ["compose.yml", "url: POSTGRES://app:s3@cr!t@db:5432/app", "cr!t"],
    ["a.rs", "https://deploy:admin123@git.test", "admin123"],
    ["application.yml", "password: correcthorsebatterystaple", "horse"],
    ["a.rs", 'connect("redis://:swordfish@cache")', "swordfish"],
    [".gitmodules", `url = https://${RANDOM}@git.test/a.git`, RANDOM],
    ["README.md", `curl https://api.test/?access_token=${RANDOM}&a=1`, RANDOM],
    ...[
      ["Dockerfile", `ENV DB_PASSWORD ${PASSWORD}`],
      ["a.sh", `curl -s -u admin:${PASSWORD} host`],
      ["a.sh", `mysql --password ${PASSWORD}`],
      ["a.py", `os.getenv("DB_PASSWORD", "${PASSWORD}")`],
      ["a.js", `process.env.DB_PASSWORD || "${PASSWORD}"`],
      ["a.js", `auth: { pass: "${PASSWORD}" }`],
      ["a.go", `dsn := "app:${PASSWORD}@tcp(db:3306)/app"`],
      ["a.go", `dsn := "host=db user=app password=${PASSWORD}"`],
      ["pod.yaml", `- name: DB_PASSWORD\n  value: ${PASSWORD}`],
      ["compose.yml", `password: \${DB_PASSWORD:-${PASSWORD}}`],
      ["a.sql", `CREATE USER app WITH PASSWORD '${PASSWORD}';`],
    ].map((row) => [...row, PASSWORD]),
    ["a.ini", `STRIPE_KEY=${RANDOM}`, RANDOM],
    ["a.py", `{"Authorization": "Token ${RANDOM}"}`, RANDOM],
    ["pom.xml", `<password>${PASSWORD}</password>`, PASSWORD],
  ])("%s loses the credential in: %s", (path, text, secret) => {
    const filtered = filterTexts({ [path]: text })[path];
    expect(filtered).toContain("REDACTED");
    expect(filtered).not.toContain(secret);
  });

  test.each([
    ["a PEM file", PEM],
    ["a JSON string", JSON.stringify({ key: PEM })],
    ["concatenated strings", PEM_LINES.map((line) => `  "${line}\\n"`).join(" +\n")],
    ["a YAML block", PEM.replace(/^/gm, "    ")],
    ["a comment", PEM.replace(/^/gm, "// ")],
    ["an encrypted PEM file", PEM.replace("\n", "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n\n")],
    ["a truncated log", PEM_LINES.slice(0, -1).join("\n")],
  ])("no line of a private key is left in %s", (_, text) => {
    expect(PEM_LINES.slice(1, -1).filter((line) => redactText(text).includes(line))).toEqual([]);
  });

  test("a token keeps its prefix and length, and is replaced alike in every file", () => {
    const { a, b, c } = filterTexts({ a: TOKEN, b: TOKEN, c: TOKEN.replace("q7", "q8") });
    expect(a).toMatch(/^ghp_REDACTED\w{28}$/);
    expect([a === b, a === c]).toEqual([true, false]);
  });

  test("a password from a credential file is redacted in other files, in both trees and in the message", () => {
    const before = createTree({ ".env": `DB_PASSWORD="${PASSWORD}"\r\n` });
    const after = createTree({ "a.go": `login("${PASSWORD}")` });
    const filter = createSecretFilter(before, after);
    expect(getTexts(filter.filterFiles(after))).toEqual({ "a.go": 'login("REDACTED")' });
    expect(filter.redactText(`Stop using ${PASSWORD}.`)).toBe("Stop using REDACTED.");
  });

  test.each(["PW", "export PASS", "STRIPE_KEY", "API_KEY_PROD"])(
    "the value of %s in a .env is redacted elsewhere",
    (name) => {
      expect(filterTexts({ ".env": `${name}=${PASSWORD}`, "a.go": `f("${PASSWORD}")` })).toEqual({
        "a.go": 'f("REDACTED")',
      });
    },
  );

  test("a value that is also an identifier is redacted in literals and comments, but not in code", () => {
    const formatSource = (value: string) =>
      `type signingKey1024 int // ${value}\nvar a = f("\\"${value}", '"', \`\n${value}\`, signingKey1024(1))`;
    const filtered = filterTexts({ ".env": "SECRET=signingKey1024", "a.go": formatSource("signingKey1024") });
    expect(filtered).toEqual({ "a.go": formatSource("REDACTED") });
  });

  test("a toolchain's manifests keep their registries and lose their logins", () => {
    const manifests = createTree({
      ".cargo/config.toml": '[registries.a]\nindex = "https://me:p@ss@a.test/"\ntoken = "plain"\n',
      ".yarnrc.yml": "a:\n  npmAuthToken: >-\n    plain\n  npmRegistryServer: https://a.test\n",
    });
    expect(getTexts(filterManifests(manifests))).toEqual({
      ".cargo/config.toml": '[registries.a]\nindex = "https://a.test/"\n',
      ".yarnrc.yml": "a:\n  npmRegistryServer: https://a.test\n",
    });
  });

  test("a fixture with 50,000 distinct tokens is filtered in seconds", () => {
    const records = Array.from({ length: 50_000 }, (_, index) => ({ token: sha256(String(index)) }));
    const start = process.cpuUsage();
    const filtered = filterTexts({ "a.json": JSON.stringify(records) })["a.json"];
    expect(process.cpuUsage(start).user / 1e6).toBeLessThan(5);
    expect(filtered?.match(/REDACTED/g)).toHaveLength(records.length);
  });

  const FRAGMENTS = [
    ..."\n\"'=:@/ a1",
    "password",
    "token=",
    "://",
    "Bearer ",
    "sk-",
    "eyJ",
    "_authToken=",
    PEM_LINES[0] ?? "",
  ];

  test("a token between any delimiters is redacted, and filtering again finds nothing", async () => {
    const context = fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 12 }).map((parts) => parts.join(""));
    await fc.assert(
      fc.property(context, context, (before, after) => {
        const { files } = filterSecrets(createTree({ a: `${before} ${TOKEN} ${after}` }));
        expect(getTexts(files).a).not.toContain(RANDOM);
        expect([...filterSecrets(files).findings]).toEqual([]);
      }),
    );
  });

  test.each([...FRAGMENTS, "?token=", "://a:", "token>", 'token="'])(
    "500 kB of %j takes linear time",
    (fragment) => {
      const text = fragment.repeat(500_000 / fragment.length);
      const start = process.cpuUsage();
      filterSecrets(createTree({ ".npmrc": text, a: `${PEM_LINES[0]}${text}` }));
      expect(process.cpuUsage(start).user / 1e6).toBeLessThan(3);
    },
  );
});

describe("the output directory", () => {
  test("any generator's task is filtered before it is validated, and each file is named", async () => {
    const out = openOutFolder(scratchFolder());
    const task = createTree({ "starter/.env": "A=1", "prompt.md": `Use ${TOKEN}` });
    const validated: string[] = [];
    await generateTasks(
      { candidates: [{ id: "a", make: async () => task }], inputs: 1 },
      {
        out,
        signal: new AbortController().signal,
        async validate(directory) {
          validated.push(JSON.stringify(getTexts(readTree(directory))));
          return [];
        },
        onResult() {},
      },
    ).finally(out.close);
    expect(validated).toEqual([expect.stringMatching(/^\{"prompt.md":"Use ghp_REDACTED\w+"\}$/)]);
    expect(Object.fromEntries(out.secretFindings)).toEqual({
      "a/starter/.env": "omitted",
      "a/prompt.md": "redacted",
    });
  });

  test("is refused and left unchanged if its tasks hold credentials, whatever the user's own files hold", () => {
    const common = {
      ".generation/verdicts.jsonl": '{"id":"a","inputs":""}\n',
      ".env": "A=1",
      "own/prompt.md": TOKEN,
    };
    openOutFolder(scratchFolder({ ...common, "a/prompt.md": "Fix it." })).close();
    const directory = scratchFolder({ ...common, "a/prompt.md": TOKEN, ".shared/0/app/files/.env": "A=1" });
    const before = readTree(directory);
    expect(() => openOutFolder(directory)).toThrow(
      /app\/files\/\.env, a\/prompt\.md\. Generate into a new --out/,
    );
    expect(readTree(directory)).toEqual(before);
  });
});
