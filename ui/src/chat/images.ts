import { signal } from "@preact/signals";
import { del, get, set } from "idb-keyval";
import { MAX_IMAGE_BYTES, MAX_IMAGES, type PastedImage } from "../wire";

export const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"];

/** A thumbnail's longer side, in pixels. */
const THUMBNAIL = 240;

/** The images that go with the message being written. They last through a reload in IndexedDB, which has room for them. */
export class Attachments {
  readonly images = signal<readonly PastedImage[]>([]);
  /** A sentence for each file of the latest batch that was not taken. */
  readonly problems = signal<readonly string[]>([]);
  readonly #key: string;
  #reading: Promise<void>;

  constructor(session: string) {
    this.#key = `easel:attached:${session}`;
    this.#reading = this.#load().catch(() => {}); // saving says so, if there is no storage
  }

  add(files: File[]): void {
    this.problems.value = [];
    for (const file of files) {
      this.#reading = this.#reading
        .then(() => this.#read(file))
        .catch(({ message }) => {
          this.problems.value = [...this.problems.value, `${file.name} was not attached: ${message}.`];
        });
    }
  }

  remove(image: PastedImage): void {
    this.problems.value = [];
    this.#hold(this.images.value.filter((other) => other !== image));
  }

  /** Hands over the images, with those that were still being read. */
  async take(): Promise<PastedImage[]> {
    await this.#reading;
    const images = [...this.images.value];
    if (images.length > 0) this.#hold([]);
    return images;
  }

  /** Takes back the images of a message that was not sent. */
  putBack(images: PastedImage[]): void {
    if (images.length > 0) this.#hold([...images, ...this.images.value]);
  }

  async #load(): Promise<void> {
    this.images.value = (await get<PastedImage[]>(this.#key)) ?? [];
  }

  /** Shows the images, and saves them. */
  async #hold(images: readonly PastedImage[]): Promise<void> {
    this.images.value = images;
    try {
      await (images.length > 0 ? set(this.#key, images) : del(this.#key));
    } catch {
      if (images.length === 0) return;
      this.problems.value = [
        "The browser's storage is full or turned off, so a reload would lose these images.",
      ];
    }
  }

  async #read(file: File): Promise<void> {
    const held = this.images.value;
    const bytes = held.reduce((sum, { data }) => sum + (data.length * 3) / 4, file.size);
    if (!IMAGE_TYPES.includes(file.type)) throw new Error("only PNG, JPEG, GIF and WebP images can be");
    if (held.length >= MAX_IMAGES) throw new Error(`a message takes ${MAX_IMAGES} images at most`);
    if (bytes > MAX_IMAGE_BYTES)
      throw new Error(`a message takes ${MAX_IMAGE_BYTES >> 20} MiB of images at most`);
    const [data, thumbnail] = await Promise.all([base64(file), shrink(file)]);
    this.#hold([...this.images.value, { name: file.name, data, thumbnail }]);
  }
}

function base64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,/, ""));
    reader.onerror = () => reject(new Error("it could not be read"));
    reader.readAsDataURL(file);
  });
}

async function shrink(file: File): Promise<string> {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error("it is damaged, or is not the image that its name says");
  });
  const scale = Math.min(1, THUMBNAIL / Math.max(bitmap.width, bitmap.height));
  const canvas = document.createElement("canvas");
  canvas.width = Math.ceil(bitmap.width * scale);
  canvas.height = Math.ceil(bitmap.height * scale);
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  // JPEG would turn what is transparent black.
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = "high";
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  bitmap.close();
  return canvas.toDataURL("image/jpeg", 0.7);
}
