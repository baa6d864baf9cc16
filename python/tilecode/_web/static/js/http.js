/** The connection to `tilecode play`: requests over HTTP, and changes over a WebSocket. */

import { Refusal } from "./connection.js";

/** @import {Connection, Follower} from "./connection.js" */

const CLOSED_FOR_GOOD = 4000;
const RETRY_MS = [250, 500, 1000, 2000];

/** A request's method and path, as `_web/app.py` reads them. @param {string} name */
function routeOf(name, link = "") {
  if (name === "server") return ["GET", name];
  if (!link) return ["POST", name === "start" ? "games" : name];
  if (name === "delete") return ["DELETE", `games/${link}`];
  return [name === "record" || name === "code" ? "GET" : "POST", `games/${link}/${name}`];
}

/**
 * @param {URL} base Where the API is.
 * @param {string} hostKey
 * @returns {Connection}
 */
export function httpConnection(base, hostKey) {
  return {
    async request(name, body = {}, link = "") {
      const [method, path] = routeOf(name, link);
      const isFile = body instanceof Blob;
      const type = isFile ? "application/octet-stream" : "application/json";
      const headers = { "Content-Type": type, "X-Host-Key": hostKey };
      const sent = method !== "POST" ? null : isFile ? body : JSON.stringify(body);
      let response, answer;
      try {
        response = await fetch(new URL(path, base), { method, headers, body: sent });
        const isRecord = response.ok && response.headers.has("Content-Disposition");
        answer = await (isRecord ? response.text() : response.json());
      } catch {
        throw new Refusal("the server does not answer; is tilecode play still running?");
      }
      if (!response.ok) throw new Refusal(answer.error ?? response.statusText);
      return answer;
    },
    follow: (link, on) => follow(new URL(`games/${link}/live`, base), on),
  };
}

/** Reconnects for as long as it takes. @param {URL} url @param {Follower} on */
function follow(url, on) {
  url.protocol = url.protocol.replace("http", "ws");
  /** @type {WebSocket} */
  let socket;
  let failures = 0;
  let timer = 0;
  let refusal = "";

  function hangUp() {
    clearTimeout(timer);
    socket.onmessage = socket.onclose = null;
    // Closing a socket that is still opening is reported as an error.
    const old = socket;
    if (old.readyState === WebSocket.CONNECTING) old.onopen = () => old.close();
    else old.close();
  }

  function retry() {
    hangUp();
    on.drop();
    timer = setTimeout(connect, RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)]);
  }

  function connect() {
    socket = new WebSocket(url);
    socket.onmessage = ({ data }) => {
      failures = 0;
      clearTimeout(timer);
      const { silence, error, ...update } = JSON.parse(data);
      if (error) return (refusal = error);
      // The server speaks at least this often, so silence is a connection that died unannounced.
      timer = setTimeout(retry, 2000 * silence);
      if (update.view) on.update(update);
    };
    socket.onclose = ({ code, reason }) => {
      if (code < CLOSED_FOR_GOOD) return retry();
      hangUp();
      on.end(refusal || reason);
    };
  }

  connect();
  return hangUp;
}
