/** How to run `easel bridge`. `easel setup` writes this module. */
export const command: [string, ...string[]];
