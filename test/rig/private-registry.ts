import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import { createServer as createSecureServer } from "node:https";
import type { AddressInfo, Server } from "node:net";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { packTree } from "../../sandboxes/files.ts";
import { sha256 } from "../../src/base/hash.ts";
import { textFile } from "../../src/base/tree.ts";
import { scratchFolder } from "./bench.ts";

type Files = Record<string, string>;

function guarded(authorization: string, routes: Map<string, string | Buffer>): RequestListener {
  return ({ url = "", headers }, response) => {
    const body = routes.get(decodeURIComponent(url));
    if (headers.authorization !== authorization) response.writeHead(401).end();
    else response.writeHead(body ? 200 : 404).end(body);
  };
}

async function listen(server: Server): Promise<string> {
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** An npm registry on loopback with one package, for those who have the token. Returns its address. */
export async function privateNpmPackage(
  token: string,
  manifest: { name: string; version: string },
  files: Files,
) {
  const routes = new Map<string, string | Buffer>();
  const address = await listen(createServer(guarded(`Bearer ${token}`, routes)));
  const entries = Object.entries({ ...files, "package.json": JSON.stringify(manifest) });
  const archive = gzipSync(
    await packTree(new Map(entries.map(([path, text]) => [`package/${path}`, textFile(text)]))),
  );
  const { name, version } = manifest;
  const dist = {
    tarball: `http://${address}/package.tgz`,
    integrity: `sha512-${createHash("sha512").update(archive).digest("base64")}`,
  };
  routes.set("/package.tgz", archive);
  routes.set(
    `/${name}`,
    JSON.stringify({
      name,
      "dist-tags": { latest: version },
      versions: { [version]: { ...manifest, dist } },
    }),
  );
  return address;
}

function goHash(files: Files): string {
  const lines = Object.keys(files)
    .sort()
    .map((path) => `${sha256(files[path] ?? "")}  ${path}\n`);
  return `h1:${Buffer.from(sha256(lines.join("")), "hex").toString("base64")}`;
}

/** The same for v1.0.0 of a Go module. It has a certificate, since Go sends no login over plain HTTP. */
export async function privateGoModule(token: string, module: string, source: Files) {
  const goMod = `module ${module}\n\ngo 1.22\n`;
  const entries = Object.entries({ ...source, "go.mod": goMod });
  const files = Object.fromEntries(entries.map(([path, text]) => [`${module}@v1.0.0/${path}`, text]));
  const cwd = scratchFolder(files);
  const run = execa({ cwd });
  const zip =
    "import sys, zipfile\nwith zipfile.ZipFile('module.zip', 'w') as z: [z.write(p) for p in sys.argv[1:]]";
  await run`python3 -c ${zip} ${Object.keys(files)}`;
  await run`openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=proxy -addext subjectAltName=IP:127.0.0.1`;
  const read = (name: string) => readFileSync(join(cwd, name));
  const routes = new Map<string, string | Buffer>([
    [`/${module}/@v/v1.0.0.info`, '{"Version":"v1.0.0"}'],
    [`/${module}/@v/v1.0.0.mod`, goMod],
    [`/${module}/@v/v1.0.0.zip`, read("module.zip")],
  ]);
  const handler = guarded(`Basic ${btoa(`me:${token}`)}`, routes);
  return {
    address: await listen(createSecureServer({ key: read("key.pem"), cert: read("cert.pem") }, handler)),
    certificate: join(cwd, "cert.pem"),
    goSum: `${module} v1.0.0 ${goHash(files)}\n${module} v1.0.0/go.mod ${goHash({ "go.mod": goMod })}\n`,
  };
}
