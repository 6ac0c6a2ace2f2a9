// Fails to compile if editor/copilot-sdk.d.ts promises something that the real modules do not have.

import type * as declaredRoot from "@github/copilot-sdk";
import type * as declared from "@github/copilot-sdk/extension";
import * as real from "../sdk/js/extension.js";
import * as realRoot from "../sdk/js/index.js";

// The declared Canvas hides members that the real joinSession needs, so that one is checked in parts.
export const canvases: Omit<typeof declared, "joinSession"> = real;
export const root: typeof declaredRoot = realRoot;
export const join = (options: Omit<declared.JoinOptions, "canvases">): Promise<declared.CopilotSession> =>
  real.joinSession(options);
