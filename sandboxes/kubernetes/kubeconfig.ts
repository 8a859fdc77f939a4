import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { KubeConfig } from "@kubernetes/client-node";
import { messageOf, UsageError } from "../../src/base/errors.ts";
import { readUserText } from "../../src/base/user-files.ts";

function loadFile(file: string): KubeConfig {
  const config = new KubeConfig();
  try {
    config.loadFromFile(file);
    return config;
  } catch (error) {
    // Further lines quote the file, and so perhaps a token. That is also why there is no `cause`.
    const reason = messageOf(error).split("\n")[0];
    throw new UsageError(`${file} is not a kubeconfig: ${reason}. Check it with: kubectl config view`);
  }
}

/**
 * As kubectl reads it: missing and empty files are passed over, and the first to name a thing wins.
 * The client's own loader lets the last win, and with no file at all it tries localhost:8080.
 */
export function loadKubeconfig(env = process.env): KubeConfig {
  const named = env.KUBECONFIG?.split(delimiter).filter(Boolean) ?? [];
  const wanted = named.length > 0 ? named : [join(homedir(), ".kube/config")];
  const files = wanted.filter((file) => existsSync(file) && readUserText(file) !== "");
  const config = new KubeConfig();
  if (files.length === 0) {
    if (named.length > 0 || !env.KUBERNETES_SERVICE_HOST)
      throw new UsageError(
        `There is no kubeconfig at ${wanted.join(" or ")}. Set KUBECONFIG to your cluster's.`,
      );
    config.loadFromCluster();
    return config;
  }

  const parts = files.map(loadFile);
  config.loadFromOptions({
    clusters: parts.flatMap(({ clusters }) => clusters),
    users: parts.flatMap(({ users }) => users),
    contexts: parts.flatMap(({ contexts }) => contexts),
    currentContext: parts.find(({ currentContext }) => currentContext)?.currentContext,
  });
  if (config.getCurrentCluster()) return config;
  const problem = config.currentContext
    ? `no cluster for its current context, "${config.currentContext}"`
    : "no current context";
  throw new UsageError(
    `${files.join(delimiter)} has ${problem}. Choose one with: kubectl config use-context`,
  );
}
