import { expect } from "./easel.js";

/** Puts a line between the page and the server, which a test can cut or make lose what the server says. */
export async function line(page) {
  const state = { up: true, deaf: false, sockets: [] };
  await page.routeWebSocket(/\/ws\?/, (socket) => {
    if (!state.up) return socket.close();
    state.sockets.push(socket);
    socket.connectToServer().onMessage((data) => state.deaf || socket.send(data));
  });
  state.cut = async () => {
    state.up = false;
    await Promise.all(state.sockets.splice(0).map((socket) => socket.close()));
    await expect(page.getByRole("alert")).toContainText("Reconnecting");
  };
  return state;
}
