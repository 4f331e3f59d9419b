// Holds traffic to and from Postgres for at least 1 ms each way. Its HTTP port gives the URL to use.
import { createServer } from "node:http";
import { startProxy } from "../../test/support/proxy.ts";

const [database, port] = process.argv.slice(2);
const proxy = await startProxy(database);
proxy.delay(1);
createServer((_, response) => response.end(proxy.url)).listen(Number(port), "127.0.0.1");
