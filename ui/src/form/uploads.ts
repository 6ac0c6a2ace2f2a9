import { signal } from "@preact/signals";
import type { Transport } from "../session/transport";

/** A file that is on its way to the workspace, or failed to get there. */
export interface Upload {
  field: string;
  name: string;
  failure?: string;
  /** Stops it, and takes it off the list. */
  dismiss(): void;
}

/** The uploads of one form that have no path yet. */
export class Uploads {
  readonly #all = signal<readonly Upload[]>([]);

  constructor(
    readonly transport: Transport,
    /** A file is `alone` if no other was handed over with it. */
    readonly onSaved: (field: string, path: string, alone: boolean) => void,
  ) {}

  /** Reading them subscribes to them. */
  of(field: string): Upload[] {
    return this.#all.value.filter((upload) => upload.field === field);
  }

  /** Saves files one after another, so that the answer has them in the order given. */
  async add(field: string, files: File[]): Promise<void> {
    const jobs = files.map((file) => {
      const stop = new AbortController();
      const dismiss = () => {
        stop.abort();
        this.#all.value = this.#all.value.filter((other) => other !== upload);
      };
      const upload: Upload = { field, name: file.name, dismiss };
      return { file, upload, stopped: stop.signal };
    });
    const others = this.#all.value.filter((upload) => upload.field !== field || !upload.failure);
    this.#all.value = [...others, ...jobs.map(({ upload }) => upload)];
    for (const { file, upload, stopped } of jobs) {
      try {
        const path = await this.transport.upload(file, stopped);
        if (!stopped.aborted) this.onSaved(field, path, files.length === 1);
        upload.dismiss();
      } catch (error) {
        upload.failure = (error as Error).message;
        this.#all.value = [...this.#all.value];
      }
    }
  }
}
