import "./upload.css";
import { useEffect, useState } from "preact/hooks";
import { Icon } from "../icon";
import { useSession } from "../session/session";

/** The name of an uploaded file. */
export function nameOf(path: string): string {
  return path.split(/[\\/]/).at(-1) as string;
}

/** The files that were pasted or dropped. If there are any, the browser does nothing else with the event. */
export function takeFiles(event: ClipboardEvent | DragEvent): File[] {
  const data = "clipboardData" in event ? event.clipboardData : event.dataTransfer;
  const files = [...(data?.files ?? [])];
  if (files.length > 0) event.preventDefault();
  return files;
}

const PICTURE = /\.(png|jpe?g|gif|webp|bmp|ico)$/i;

/** A data URL of an uploaded picture, once it has come. Another kind of file has none. */
export function usePicture(path: string): string | undefined {
  const { transport } = useSession();
  const [shown, show] = useState<{ path: string; url: string }>();
  const wanted = PICTURE.test(path) && shown?.path !== path && transport.status.value === "online";
  useEffect(() => {
    if (!wanted) return;
    const reader = new FileReader();
    reader.onload = () => show({ path, url: reader.result as string });
    transport.uploaded(path).then(
      (picture) => reader.readAsDataURL(picture),
      () => {}, // it is shown by its name
    );
    return () => {
      reader.onload = null;
    };
  }, [path, wanted]);
  return shown?.path === path ? shown.url : undefined;
}

/** An uploaded file: its name, and its picture if it is one. */
export function Uploaded({ path, onRemove }: { path: string; onRemove?(): void }) {
  const picture = usePicture(path);
  const name = nameOf(path);
  return (
    <span class="uploaded">
      {picture && <img src={picture} alt="" />}
      <bdi title={name}>{name}</bdi>
      {onRemove && (
        <button type="button" class="button-icon" aria-label={`Remove ${name}`} onClick={onRemove}>
          <Icon name="close" size={14} />
        </button>
      )}
    </span>
  );
}
