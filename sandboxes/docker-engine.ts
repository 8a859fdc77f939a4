import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type Docker from "dockerode";
import { z } from "zod";
import { codeOf, messageOf, UsageError } from "../src/base/errors.ts";
import { sha256 } from "../src/base/hash.ts";
import { parseJson } from "../src/base/text.ts";
import { withDeadline } from "./deadline.ts";

/** `tls` is a folder with ca.pem, cert.pem and key.pem. */
type Address = { host: string; tls?: string };

const configSchema = z.object({ currentContext: z.string().optional() });
const contextSchema = z.object({ Endpoints: z.object({ docker: z.object({ Host: z.string() }) }) });

function readJson<T>(file: string, schema: z.ZodType<T>): T | undefined {
  return existsSync(file) ? schema.safeParse(parseJson(readFileSync(file, "utf8"))).data : undefined;
}

/** Where the docker command would look, in its order; then the usual sockets of other engines. */
export function engineAddresses(env = process.env): Address[] {
  const config = env.DOCKER_CONFIG ?? join(homedir(), ".docker");
  if (env.DOCKER_HOST) {
    return [
      { host: env.DOCKER_HOST, tls: env.DOCKER_TLS_VERIFY ? (env.DOCKER_CERT_PATH ?? config) : undefined },
    ];
  }
  const context = env.DOCKER_CONTEXT || readJson(join(config, "config.json"), configSchema)?.currentContext;
  if (context && context !== "default") {
    const meta = readJson(join(config, "contexts/meta", sha256(context), "meta.json"), contextSchema);
    if (!meta)
      throw new UsageError(`The Docker context "${context}" does not exist. See \`docker context ls\`.`);
    const tls = join(config, "contexts/tls", sha256(context), "docker");
    return [{ host: meta.Endpoints.docker.Host, tls: existsSync(tls) ? tls : undefined }];
  }
  const runtime = env.XDG_RUNTIME_DIR;
  return [
    "/var/run/docker.sock",
    join(homedir(), ".docker/run/docker.sock"),
    join(homedir(), ".colima/default/docker.sock"),
    ...(runtime ? [join(runtime, "docker.sock"), join(runtime, "podman/podman.sock")] : []),
  ].map((socket) => ({ host: `unix://${socket}` }));
}

function clientOptions({ host, tls }: Address): Docker.DockerOptions {
  if (host.startsWith("unix://")) {
    const socketPath = host.slice("unix://".length);
    if (!existsSync(socketPath)) throw new Error("no such socket");
    return { socketPath, host: undefined };
  }
  const { protocol, hostname, port, username } = new URL(host.includes("://") ? host : `tcp://${host}`);
  if (protocol === "ssh:") return { protocol: "ssh", host: hostname, port: port || 22, username };
  if (!tls) return { protocol: "http", host: hostname, port: port || 2375 };
  const [ca, cert, key] = ["ca", "cert", "key"].map((name) => readFileSync(join(tls, `${name}.pem`)));
  return { protocol: "https", host: hostname, port: port || 2376, ca, cert, key };
}

export async function findEngine(): Promise<{ docker: Docker; host: string; version: string }> {
  const failures: string[] = [];
  for (const address of engineAddresses()) {
    try {
      const options = clientOptions(address);
      const { default: Docker } = await import("dockerode");
      const docker = new Docker(options);
      return { docker, host: address.host, version: (await withDeadline(docker.version(), 5)).Version };
    } catch (error) {
      const reason =
        codeOf(error) === "EACCES" ? "permission denied; join the docker group" : messageOf(error);
      failures.push(`${address.host} (${reason})`);
    }
  }
  throw new UsageError(`No Docker engine answers. Tried ${failures.join(", ")}.`);
}
