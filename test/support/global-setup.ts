import { postgresBin, startCluster } from "./cluster.ts";

export default async function setup() {
  if (!process.env.CI && (process.env.TEST_ON_EMBEDDED || !postgresBin())) {
    console.warn("Testing on the embedded database. Tests that need Postgres's own programs are skipped.");
    return;
  }
  if (!postgresBin()) throw new Error("CI tests against real Postgres, and initdb was not found.");
  const cluster = await startCluster({ fsync: "off", max_connections: 300 });
  process.env.TEST_POSTGRES_URL = cluster.url;
  return cluster.stop;
}
