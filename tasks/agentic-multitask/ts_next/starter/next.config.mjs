export default {
  // The installed packages are linked in from outside the project.
  turbopack: { root: "/" },
  // The rest keeps the build quick. To check types, run `npx tsc`.
  typescript: { ignoreBuildErrors: true },
  experimental: { cpus: 1, turbopackMinify: false, turbopackSourceMaps: false },
};
