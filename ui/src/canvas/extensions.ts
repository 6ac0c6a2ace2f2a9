// The part of the page that entry.tsx loads on demand.

import "./canvas.css";

export { ConsentBar } from "./consent";
export { InstanceTools, InstanceView } from "./instance";
export { Launcher } from "./launcher";
export { Remedy } from "./trouble";
