import { vi } from "vitest";
import { createNamespace } from "./kube-namespace.ts";

// These tests mostly wait for the kubelet. More at once would only queue, since two CPUs admit seven sandboxes.
vi.setConfig({ maxConcurrency: 3 });

// Whatever a test opens without naming a kubeconfig is then the test cluster, and never the developer's own.
Object.assign(process.env, (await createNamespace()).env);
