// A dev server that answers with what it was sent. It takes its host and port as arguments.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { WebSocketServer } from "ws";

const server = createServer(async (request, response) => {
  const { url, headers } = request;
  if (url === "/endless")
    return response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
  if (url === "/exit") process.exit();
  response.writeHead(200, { "set-cookie": ["theme=dark", "pocketdeck=forged; Path=/api"] });
  response.end(JSON.stringify({ url, headers, body: await text(request) }));
});
new WebSocketServer({ server }).on("connection", (socket, { headers }) =>
  socket.send(JSON.stringify(headers)),
);
server.listen(Number(process.argv[3]), process.argv[2]);
