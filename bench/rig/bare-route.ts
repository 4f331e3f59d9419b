// The least that a durable answer can cost: one route, one committed INSERT.
import Fastify from "fastify";
import postgres from "postgres";

const [port, database] = process.argv.slice(2);
const sql = postgres(database);
await sql`create table requests (id bigserial primary key, body text)`;

await Fastify()
  .get("/", async () => "ready")
  .post("/", async ({ body }) => {
    await sql`insert into requests (body) values (${JSON.stringify(body)})`;
    return { decision: "allow" };
  })
  .listen({ port: Number(port), host: "127.0.0.1" });
