import { lazy } from "../lazy";

export const DialogView = lazy(async () => (await import("./dialog")).DialogView);
